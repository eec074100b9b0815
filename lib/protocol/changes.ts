import { z } from "zod";
import { name, timestamp } from "./fields";

const lines = z.number().min(0).max(Number.MAX_SAFE_INTEGER);

/** Why a changed file is listed by name only. */
const OMISSIONS = ["binary", "sensitive", "too_large", "diffs_off"] as const;

export const changedFile = z.looseObject({
  path: z.string().min(1),
  /** Loopwatch's own clients send `added`, `modified`, `deleted` or `renamed`. */
  status: name.optional(),
  /** The path before a rename. */
  from: z.string().optional(),
  added: lines.optional(),
  removed: lines.optional(),
  omitted: z.enum(OMISSIONS).optional(),
  /** The repository marks it as generated. */
  generated: z.boolean().optional(),
});
export type ChangedFile = z.infer<typeof changedFile>;

/** The files that differ between two states of the work. `patch` is the id of an attachment with their unified diff. */
export const changeSet = {
  files: z.array(changedFile).optional(),
  patch: name.optional(),
  /** Past a cap, files were left out of `files` or of the patch. */
  truncated: z.boolean().optional(),
};

/** What a `git push` would send. */
export const pushPreview = z.object({
  remote: z.string().optional(),
  branch: z.string().optional(),
  commits: z.array(z.object({ id: name, subject: z.string() })),
  /** How many there are, where `commits` has only the latest. */
  commitCount: lines.optional(),
  /** Commits on the remote branch that a forced push would discard. */
  discards: lines.optional(),
  /** Files with changes that are not committed, and so would stay behind. */
  uncommitted: lines.optional(),
  /** Why the push may send something else, such as a commit that the same command makes first. */
  caveat: z.string().optional(),
  ...changeSet,
});
export type PushPreview = z.infer<typeof pushPreview>;

export const changeCounts = z.object({ tree: z.string(), files: z.number(), added: z.number(), removed: z.number() });
export type ChangeCounts = z.infer<typeof changeCounts>;

/** The sender's reasons, and then: it sent no diff of the file, or the server does not have the one that it named. */
const ABSENCES = [...OMISSIONS, "not_sent", "unavailable"] as const;

export const fileChange = z.object({
  path: z.string(),
  status: z.string(),
  from: z.string().nullable(),
  added: z.number(),
  removed: z.number(),
  /** The file's unified diff. Null where it is left out, and `omitted` then says why. */
  patch: z.string().nullable(),
  omitted: z.enum(ABSENCES).optional(),
  generated: z.boolean().optional(),
  /** A few words where the file's tests now check less, such as "Skips tests". */
  testMark: z.string().optional(),
  /** Since a review: the run had changed it then, and no longer does. */
  reverted: z.boolean().optional(),
  /** Since a review: the two snapshots could not be compared here, so this is the change since the run's start. */
  inexact: z.boolean().optional(),
});
export type FileChange = z.infer<typeof fileChange>;

export const fileChanges = z.object({ truncated: z.boolean(), files: z.array(fileChange) });
export type FileChanges = z.infer<typeof fileChanges>;

export const runChanges = fileChanges.extend({
  /** Null for a run with no snapshot. */
  tree: z.string().nullable(),
  base: z.string().nullable(),
  /** The review that `files` are against. Null: they are against `base`. */
  since: z.object({ tree: z.string(), at: timestamp }).nullable(),
});
export type RunChanges = z.infer<typeof runChanges>;
