import { STATE_CALL } from "@/components/ui/call-api";
import { WriteButton } from "@/components/ui/write-button";
import type { Muting } from "@/lib/protocol/notify";

/** Mutes or unmutes a run's notifications. Only reviewers may. */
export function MuteButton({ runId, muting }: { runId: string; muting: Muting }) {
  if (muting.byParent && !muting.muted) {
    return <p className="flex min-h-11 items-center text-muted text-sm">Muted with its parent run</p>;
  }
  const path = `/api/v1/runs/${runId}/mute`;
  return (
    <WriteButton
      label={muting.muted ? "Unmute" : "Mute"}
      method={muting.muted ? "DELETE" : "PUT"}
      path={path}
      options={STATE_CALL}
    />
  );
}
