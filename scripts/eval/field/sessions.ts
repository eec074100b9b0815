import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { findFiles } from "@/cli/import/find-files";
import { readInput, recognise } from "@/cli/import/read-input";
import { type Replayed, replay } from "@/lib/core/fold/replay";
import { notesForParent } from "@/lib/core/progress/agent/descendants";
import type { LabelledFormat } from "@/lib/harnesses/load-formats";
import type { ImportedEvent } from "@/lib/harnesses/shared/transcripts/event-builder";
import { groupBy } from "@/lib/values/group-by";

const label = z.object({
  file: z.string(),
  checks: z.enum(["green", "red", "none", "unclear"]),
  stuck: z.enum(["no", "unclear"]),
  note: z.string().default(""),
});
export type Label = z.infer<typeof label>;

export const repositoryOf = ({ file }: Label) => file.split("/")[0] ?? "";

export function readLabels(folder: string): Label[] {
  const path = join(folder, "labels.tsv");
  const [header = [], ...rows] = readFileSync(path, "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split("\t"));
  return rows.map((cells, index) => {
    const row = label.safeParse(Object.fromEntries(header.map((name, column) => [name, cells[column]])));
    if (row.success) return row.data;
    throw new Error(`${path}, line ${index + 2}, is not a label: ${z.prettifyError(row.error)}`);
  });
}

/** A file's events, as `loopwatch import` reads them. */
export async function importSession(path: string, formats: LabelledFormat[]): Promise<ImportedEvent[]> {
  const fail = (_path: string, cause: string) => {
    throw new Error(cause);
  };
  const ignore = () => {};
  const events: ImportedEvent[] = [];
  for (const input of findFiles([path], formats, fail)) {
    const format = await recognise(input, formats);
    for await (const event of readInput(input, format, { onBytes: ignore, onNote: ignore, onFault: ignore }))
      events.push(event);
  }
  return events;
}

export type FoldedRun = ReturnType<typeof replay>;

/** Folds each run after its children, with the notes that the server would write for them. The main run comes last. */
export function foldSession(events: ImportedEvent[]): FoldedRun[] {
  const byRun = groupBy(events, ({ run }) => run);
  const parentOf = (key: string) =>
    byRun.get(key)?.find(({ type, parent }) => type === "run.started" && parent)?.parent;
  const folded: FoldedRun[] = [];

  function foldRun(key: string): Replayed[] {
    const fromChildren = [...byRun.keys()].filter((child) => child !== key && parentOf(child) === key).flatMap(foldRun);
    const notes: Replayed[] = [];
    const sent = new Set<string>();
    let editedAt = 0;
    const run = replay([...((byRun.get(key) ?? []) as Replayed[]), ...fromChildren], ({ lastEdit, progress }) => {
      if (lastEdit && lastEdit.at > editedAt) notes.push({ at: lastEdit.at, note: { type: "descendant.edited" } });
      editedAt = lastEdit?.at ?? 0;
      for (const { key: result, ...note } of notesForParent(progress, key)) {
        if (!sent.has(result)) notes.push(note);
        sent.add(result);
      }
    });
    folded.push(run);
    return notes;
  }

  const roots = [...byRun].filter(([key]) => parentOf(key) === key || !byRun.has(String(parentOf(key))));
  for (const [key] of roots.sort(([, a], [, b]) => a.length - b.length)) foldRun(key);
  return folded;
}
