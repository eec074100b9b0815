import { setImmediate } from "node:timers/promises";
import { and, eq, sql } from "drizzle-orm";
import { runLog } from "@/db/schema/runs";
import { joinFiles, type ReadFile } from "@/lib/core/changes/file-changes";
import { interdiff } from "@/lib/core/changes/interdiff";
import { maskPatch } from "@/lib/core/changes/mask-patch";
import { testMarks } from "@/lib/core/changes/test-marks";
import type { ChangedFile, FileChange, FileChanges, RunChanges } from "@/lib/protocol/changes";
import type { EventOf } from "@/lib/protocol/events";
import type { AgentRequest } from "@/lib/protocol/requests";
import type { Run } from "@/lib/protocol/runs";
import { readAttachmentText } from "@/lib/server/attachments/read";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { listReviews } from "@/lib/server/reviews/read";
import { readEntries } from "@/lib/server/runs/entries";
import { maskSecrets } from "@/lib/text/secrets";

const NO_SNAPSHOT: RunChanges = { tree: null, base: null, since: null, truncated: false, files: [] };

async function findSnapshot(ctx: Context, runId: string, tree: string): Promise<EventOf<"snapshot"> | undefined> {
  // The type is a literal, so that the planner can use the log's partial index.
  const where = and(sql`${runLog.type} = 'snapshot'`, eq(sql`${runLog.body} ->> 'tree'`, tree));
  const [entry] = await readEntries(ctx, runId, { after: null, limit: 1, newestFirst: true, where });
  return entry?.body as EventOf<"snapshot"> | undefined;
}

async function readFiles(
  ctx: Context,
  runId: string,
  { files = [], patch }: { files?: ChangedFile[]; patch?: string },
) {
  const text = patch === undefined ? "" : await readAttachmentText(ctx, patch, runId);
  return joinFiles(files, text ?? "", text === null ? "unavailable" : "not_sent");
}

/** Marks weakened tests, and masks: a patch is stored masked as plain text, where its signs can hide a secret. */
async function forReading(files: FileChange[]): Promise<FileChange[]> {
  const result: FileChange[] = [];
  const marks = testMarks(files);
  for (const { path, from, patch, ...rest } of files) {
    result.push({
      path: maskSecrets(path),
      from: from && maskSecrets(from),
      ...rest,
      patch: patch && maskPatch(patch),
      testMark: marks.get(path),
    });
    // A large patch takes a second to mask, and a decision must not wait for that.
    await setImmediate();
  }
  return result;
}

const changesOf = (files: ReadFile[]) => files.map(({ change }) => change);

async function readSnapshot(ctx: Context, runId: string, tree: string) {
  const event = await findSnapshot(ctx, runId, tree);
  if (!event) return null;
  return { base: event.base ?? null, truncated: event.truncated ?? false, files: await readFiles(ctx, runId, event) };
}

/** The files of a run's latest snapshot, without their diffs. */
export async function listChangedFiles(
  ctx: Context,
  { id, changes }: Pick<Run, "id" | "changes">,
): Promise<ChangedFile[]> {
  const event = changes?.files ? await findSnapshot(ctx, id, changes.tree) : undefined;
  if (!event || event.files) return event?.files ?? [];
  const files = changesOf(await readFiles(ctx, id, event));
  return files.map(({ path, status, added, removed }) => ({ path: maskSecrets(path), status, added, removed }));
}

/** Null if the run has no snapshot of the `tree` that was asked for. */
export async function readChanges(
  ctx: Context<Person>,
  run: Pick<Run, "id" | "changes">,
  { tree = run.changes?.tree, since }: { tree?: string; since?: "review" },
): Promise<RunChanges | null> {
  if (tree === undefined) return NO_SNAPSHOT;
  const current = await readSnapshot(ctx, run.id, tree);
  if (!current) return null;
  const { base, truncated } = current;
  const [review] = since ? await listReviews(ctx, run.id, 1, ctx.caller.id) : [];
  const reviewed = review?.tree && (review.tree === tree ? current : await readSnapshot(ctx, run.id, review.tree));
  if (!review?.tree || !reviewed)
    return { tree, base, since: null, truncated, files: await forReading(changesOf(current.files)) };
  const files = review.tree === tree ? [] : await forReading(interdiff(reviewed, current));
  return { tree, base, since: { tree: review.tree, at: new Date(review.at).toISOString() }, truncated, files };
}

/** What a request's `git push` would send. */
export async function readPushChanges(
  ctx: Context,
  { runId, push = { commits: [] } }: AgentRequest,
): Promise<FileChanges> {
  return { truncated: push.truncated ?? false, files: await forReading(changesOf(await readFiles(ctx, runId, push))) };
}
