// Which of the machine's projects a conversation reports to. It is chosen once, where the conversation begins.
import { type Connection, findConnection, findRepository, inheritedRepository } from "@/lib/sdk/config";
import { formerTokenFiles, type RunFiles, runFiles } from "./state/files";

export type Binding = RunFiles["binding"];

/** That of the `loop` or `run` that started this process. */
export function inheritedBinding(): Binding | undefined {
  const repository = inheritedRepository();
  if (repository === undefined) return undefined;
  return { repository, since: Number(process.env.LOOPWATCH_REPOSITORY_SINCE) || Date.now() };
}

function savedRepositoryAround(folder: string) {
  try {
    return findRepository(folder);
  } catch (error) {
    // A server and token in the environment need no file, so a damaged one must not stop them.
    if (process.env.LOOPWATCH_URL && process.env.LOOPWATCH_TOKEN) return null;
    throw error;
  }
}

/** For work that begins now. A repository's own project comes first, so that no outer run draws its work into another. */
export function bindingFor(folder = "."): Binding {
  const own = savedRepositoryAround(folder);
  return (!own && inheritedBinding()) || { repository: own?.folder ?? null, since: Date.now() };
}

/** Undefined unless this machine's hooks know the run. One that release 0.1.0 began has only a folder. */
export function bindingOfRun(key: string): Binding | undefined {
  const files = runFiles(key);
  const bound = files.get("binding");
  const folder = !bound && (files.get("harness") ?? files.get("conversation"))?.folder;
  return folder ? bindingFor(folder) : bound;
}

/** A new token for the same project is taken up at once. One for another project is only for what begins later. */
export function connectionOf({ repository, since }: Binding): Connection {
  const [former] = (repository && !process.env.LOOPWATCH_TOKEN ? formerTokenFiles(repository).all("token") : [])
    .filter(({ until }) => until > since)
    .sort((a, b) => a.until - b.until);
  return former?.connection ?? findConnection({}, repository);
}

/** Binds a conversation only once there is a server for it, so that one that began without any takes the first. */
export function connectConversation(session: string, folder: string | undefined): Connection {
  const files = runFiles(session);
  const bound = files.get("binding");
  const binding = bound ?? bindingOfRun(session) ?? bindingFor(folder);
  const connection = connectionOf(binding);
  if (!bound) files.claim("binding", binding);
  return connection;
}
