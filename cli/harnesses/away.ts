import { printMessage } from "@/cli/terminal/output";
import type { Host, HostChange } from "@/lib/protocol/hosts";
import {
  type Connection,
  findConnection,
  findRepository,
  otherConnections,
  readConfig,
  readRepositories,
} from "@/lib/sdk/config";
import { LoopwatchError, messageOf } from "@/lib/sdk/errors";
import { formatDuration } from "@/lib/text/format";
import { changeThisHost } from "../machine/host";

/** Each project keeps its own Away for a machine, and a person leaves all of its terminals at once. */
function changeOtherProjects(current: Connection, change: HostChange): Promise<Host[][]> {
  const isChange = change.away !== undefined || change.awayAfterMinutes !== undefined;
  return Promise.all(
    otherConnections(current).map(async ({ owner, connection }) => {
      const reply = await changeThisHost(connection, change).catch((error: unknown) => ({ why: messageOf(error) }));
      if ("host" in reply) return [reply.host];
      printMessage(`Away is ${isChange ? "as it was" : "not known"} for the project of ${owner}. ${reply.why}`);
      return [];
    }),
  );
}

/** A machine may have tokens only for its repositories, and Away is switched from any folder. */
function nearestConnection(): Connection {
  const elsewhere = !findRepository() && !readConfig() && Object.keys(readRepositories())[0];
  return findConnection({}, elsewhere || ".");
}

export async function away(position: "on" | "off" | undefined, { after }: { after?: number }): Promise<void> {
  const connection = process.env.LOOPWATCH_TOKEN ? findConnection() : nearestConnection();
  const change = { away: position && position === "on", awayAfterMinutes: after };
  const others = (await changeOtherProjects(connection, change)).flat();
  const reply = await changeThisHost(connection, change);
  if (reply.kind === "unreachable") throw new LoopwatchError("unreachable", `${reply.why} Away is as it was.`);
  const { name, away, awayAfterMinutes } = reply.host;
  console.log(
    away
      ? `${name} is away: prompts and ended turns wait for an answer in Loopwatch.`
      : `${name} is at the desk: no terminal is held.`,
  );
  for (const other of others.filter((host) => host.away !== away))
    console.log(`For the project ${other.project} it is ${other.away ? "away" : "at the desk"}.`);
  if (awayAfterMinutes)
    console.log(`It goes away by itself after ${formatDuration(awayAfterMinutes * 60_000)} without a typed prompt.`);
}
