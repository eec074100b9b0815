// Gives a repository a token of its own or takes it away, without moving what has begun to another project.
import { startDrainer } from "@/cli/hook/drainer/start";
import { formerTokenFiles } from "@/cli/hook/state/files";
import { changeThisHost } from "@/cli/machine/host";
import { type Connection, readRepositories, type SavedRepository, writeRepository } from "@/lib/sdk/config";
import { LoopwatchError } from "@/lib/sdk/errors";

/** Null if the server refuses the token, and undefined if it is out of reach. */
async function askProject(connection: Connection): Promise<string | null | undefined> {
  try {
    const reply = await changeThisHost(connection);
    return reply.kind === "reached" ? reply.host.project : undefined;
  } catch (error) {
    if (error instanceof LoopwatchError) return null;
    throw error;
  }
}

/** `project` is the new token's, if it is known. */
export async function changeToken(folder: string, next: SavedRepository | null, project?: string): Promise<void> {
  const old = readRepositories()[folder];
  const files = formerTokenFiles(folder);
  const isNext = (url: string, name: string | undefined) => name !== undefined && name === project && url === next?.url;
  if (old && (old.token !== next?.token || old.url !== next.url)) {
    const connection = { url: old.url, token: old.token };
    const was = await askProject(connection);
    const until = Date.now();
    if (was !== null && !isNext(old.url, was)) files.set("token", { connection, project: was, until }, String(until));
    // No later hook may look in this token's spool.
    if (!next) startDrainer(connection);
  }
  // A repository that comes back to a project brings its earlier conversations there a token that works.
  for (const former of files.all("token")) {
    if (next && isNext(former.connection.url, former.project))
      files.set("token", { ...former, connection: { url: next.url, token: next.token } }, String(former.until));
  }
  writeRepository(folder, next);
}
