// What becomes of the events and attachments that wait under a token when another replaces it.
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { startDrainer } from "@/cli/hook/drainer/start";
import { FileStore } from "@/cli/hook/state/file-store";
import { changeThisHost } from "@/cli/machine/host";
import { printMessage } from "@/cli/terminal/output";
import { AttachmentSpool } from "@/lib/sdk/attachment-spool";
import type { Connection } from "@/lib/sdk/config";
import { codeOf, LoopwatchError } from "@/lib/sdk/errors";
import { Spool, spoolFolder } from "@/lib/sdk/spool";

const spoolNotes = (connection: Connection) => new FileStore<{ project: string }>(spoolFolder(connection), "settings");

/** Once a token is revoked, the server no longer says whose its events are. */
export const rememberProject = (connection: Connection, project: string) =>
  spoolNotes(connection).set("project", project);

async function projectOf(connection: Connection): Promise<string | undefined> {
  try {
    const reply = await changeThisHost(connection);
    if (reply.kind === "reached") return reply.host.project;
  } catch (error) {
    if (!(error instanceof LoopwatchError)) throw error;
  }
  return spoolNotes(connection).get("project");
}

function moveFiles(names: string[], from: string, to: string): void {
  mkdirSync(to, { recursive: true, mode: 0o700 });
  for (const name of names) {
    try {
      renameSync(join(from, name), join(to, name));
    } catch (error) {
      // Another process has just sent it.
      if (codeOf(error) !== "ENOENT") throw error;
    }
  }
}

/** Events go with the new token only if it is of their own project. `project` is the new token's, if it is known. */
export async function sendOldSpool(old: Connection, next: Connection, project: string | undefined): Promise<void> {
  const [from, to] = [spoolFolder(old), spoolFolder(next)];
  const waiting = from === to ? [] : new Spool(from).list();
  const [oldFiles, nextFiles] = [new AttachmentSpool(from), new AttachmentSpool(to)];
  const attachments = from === to ? [] : oldFiles.list().map(({ id }) => id);
  if (waiting.length === 0 && attachments.length === 0) return;
  if (project && old.url === next.url && (await projectOf(old)) === project) {
    moveFiles(waiting, from, to);
    if (oldFiles.folder && nextFiles.folder) moveFiles(attachments, oldFiles.folder, nextFiles.folder);
    startDrainer(next);
    return console.log("The events that waited under the earlier token are being sent with this one.");
  }
  startDrainer(old);
  if (waiting.length === 0) return;
  printMessage(
    `Events wait under the earlier token, and may be another project's, so they are being tried with that token. If they stay and belong here, run: cat ${JSON.stringify(from)}/*.jsonl | loopwatch emit`,
  );
}
