import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { z } from "zod";

const corpusRun = z.object({
  id: z.string(),
  source: z.string(),
  hit_limit: z.boolean().nullish(),
  label: z.string().nullish(),
  review: z.string().nullish(),
  kind: z.string().nullish(),
  stuck_from: z.number().nullish(),
  why: z.string().nullish(),
  steps: z.array(
    z.object({
      tool: z.string(),
      input: z.unknown().optional(),
      output: z.unknown().optional(),
      error: z.boolean().nullish(),
    }),
  ),
});

export type Group = "stuck" | "healthy" | "progressing";
export type Run = z.infer<typeof corpusRun> & { group: Group };
export type RunStep = Run["steps"][number];

/** A healthy run that hit its limit often went in circles too, so it is no negative. */
function groupOf(run: z.infer<typeof corpusRun>): Group | null {
  if (run.label === "stuck") return "stuck";
  if (run.review === "progressing") return "progressing";
  return run.label === "healthy" && !run.hit_limit ? "healthy" : null;
}

function readRun(line: string, place: string): Run[] {
  try {
    const run = corpusRun.parse(JSON.parse(line));
    const group = groupOf(run);
    return group ? [{ ...run, group }] : [];
  } catch (cause) {
    const problem = cause instanceof z.ZodError ? z.prettifyError(cause) : String(cause);
    throw new Error(`${place} is not a run: ${problem}`, { cause });
  }
}

/** The runs that are scored, from every .jsonl and .jsonl.gz file in a folder. */
export function readCorpus(folder: string): Run[] {
  const files = readdirSync(folder).filter((name) => /\.jsonl(?:\.gz)?$/.test(name));
  const runs = files.sort().flatMap((name) => {
    const bytes = readFileSync(join(folder, name));
    const lines = (name.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().split("\n");
    return lines.flatMap((line, index) => (line.trim() ? readRun(line, `${name}, line ${index + 1},`) : []));
  });
  if (runs.length === 0) throw new Error(`${folder} has no labelled runs in .jsonl or .jsonl.gz files.`);
  return runs;
}

export const okOf = (step: RunStep): boolean | undefined => (typeof step.error === "boolean" ? !step.error : undefined);
