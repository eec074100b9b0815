import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { callFacts } from "@/lib/protocol/events";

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
      ...callFacts.shape,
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

const RUNS_FILE = /\.jsonl(?:\.gz)?$/;

/** The runs that are scored, from a file or each .jsonl and .jsonl.gz in a folder. One that is not wanted is not opened. */
export function readCorpus(path: string, isWanted: (source: string) => boolean = () => true): Run[] {
  const isFile = statSync(path).isFile();
  const folder = isFile ? dirname(path) : path;
  const all = isFile ? [basename(path)] : readdirSync(folder).filter((name) => RUNS_FILE.test(name));
  const files = all.filter((name) => isWanted(name.replace(RUNS_FILE, "")));
  const runs = files.sort().flatMap((name) => {
    const bytes = readFileSync(join(folder, name));
    const lines = (name.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().split("\n");
    return lines.flatMap((line, index) => (line.trim() ? readRun(line, `${name}, line ${index + 1},`) : []));
  });
  if (runs.length === 0 && files.length === all.length)
    throw new Error(`${path} has no labelled runs in .jsonl or .jsonl.gz files.`);
  return runs;
}

export const okOf = (step: RunStep): boolean | undefined => (typeof step.error === "boolean" ? !step.error : undefined);
