import { formatDuration } from "@/lib/protocol/text";
import { findConnection } from "@/lib/sdk/config";
import { LoopwatchError } from "@/lib/sdk/errors";
import { changeThisHost } from "./host";

export async function away(position: "on" | "off" | undefined, { after }: { after?: number }): Promise<void> {
  const reply = await changeThisHost(findConnection(), {
    away: position && position === "on",
    awayAfterMinutes: after,
  });
  if (reply.kind === "unreachable") throw new LoopwatchError("unreachable", `${reply.why} Away is as it was.`);
  const { name, away, awayAfterMinutes } = reply.host;
  console.log(
    away
      ? `${name} is away: prompts and ended turns wait for an answer in Loopwatch.`
      : `${name} is at the desk: no terminal is held.`,
  );
  if (awayAfterMinutes)
    console.log(`It goes away by itself after ${formatDuration(awayAfterMinutes * 60_000)} without a typed prompt.`);
}
