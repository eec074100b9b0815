import { join } from "node:path";
import { loadFormats } from "@/lib/harnesses/load-formats";
import { messageOf } from "@/lib/sdk/errors";
import { mistakes, type Outcome, report } from "./score";
import { foldSession, importSession, readLabels, repositoryOf } from "./sessions";

export interface FieldOptions {
  /** Repositories. Names that the folder does not have are ignored, so that one list can serve several folders. */
  only?: string[];
  skip?: string[];
  mistakes?: boolean;
}

/** Scores a folder of real sessions against its labels.tsv. A session that is left out is never opened. */
export async function evaluateField(folder: string, { only, skip, ...options }: FieldOptions) {
  const formats = await loadFormats();
  const outcomes: Outcome[] = [];
  const unread: string[] = [];
  for (const label of readLabels(folder)) {
    if (skip?.includes(repositoryOf(label)) || only?.includes(repositoryOf(label)) === false) continue;
    const events = await importSession(join(folder, label.file), formats).catch((error) => {
      unread.push(`Cannot import ${label.file}: ${messageOf(error)}`);
      return [];
    });
    const runs = foldSession(events);
    const { status = "none", summary = "" } = runs.at(-1)?.run.progress ?? {};
    outcomes.push({ label, status, summary, findings: runs.flatMap((run) => run.findings) });
  }
  const lines = [...unread, ...(options.mistakes ? [...mistakes(outcomes), ""] : []), report(outcomes)];
  return { text: lines.join("\n"), outcomes };
}
