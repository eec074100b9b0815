import { WriteButton } from "@/components/ui/write-button";
import type { Muting } from "@/lib/protocol/notify";

/** For reviewers. `muting` is what `mutingOf` in lib/notify/mute.ts gives. */
export function MuteButton({ runId, muting }: { runId: string; muting: Muting }) {
  if (muting.byParent && !muting.muted) {
    return <p className="flex min-h-11 items-center text-muted text-sm">Muted with its parent run</p>;
  }
  const path = `/api/v1/runs/${runId}/mute`;
  return <WriteButton label={muting.muted ? "Unmute" : "Mute"} method={muting.muted ? "DELETE" : "PUT"} path={path} />;
}
