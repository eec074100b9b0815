import type { Command } from "commander";
import { parseCount } from "@/cli/options";
import { EXIT, say } from "@/cli/output";
import { plural } from "@/lib/protocol/text";
import { findConnection, LoopwatchError } from "@/lib/sdk";
import { Destination } from "./destination";
import { findFiles, type Input } from "./find-files";
import { Importer } from "./import-files";
import { historyFolders } from "./local-history";
import { Progress } from "./progress";
import { report } from "./report";

type Flags = { local?: boolean; days?: number; dryRun?: boolean; json?: boolean };

const LOCAL_DAYS = 31;
const DAY_MS = 86_400_000;

export function registerImport(program: Command): void {
  program
    .command("import")
    .description("import past runs from harnesses' own files")
    .argument("[path...]", "files, or folders to search")
    .option("--local", "import the history of Claude Code, Codex and Gemini CLI on this machine")
    .option("--days <n>", `only files changed in the last n days (default: ${LOCAL_DAYS} for --local)`, parseCount)
    .option("--dry-run", "list the runs, and send nothing")
    .option("--json", "print {runs: [{key, id, url}]}")
    .action(importRuns);
}

function changedWithin(days: number | undefined, inputs: Input[]): Input[] {
  const recent = inputs.filter((input) => !days || input.modifiedAt >= Date.now() - days * DAY_MS);
  const older = plural(inputs.length - recent.length, "file");
  if (recent.length < inputs.length)
    say(`Leaving out ${older} older than ${plural(days ?? 0, "day")}. Raise --days for more.`);
  return recent;
}

function localInputs(days: number, onFailure: Parameters<typeof findFiles>[1]): Input[] {
  const folders = historyFolders();
  if (folders.length === 0) say("There is no history of Claude Code, Codex or Gemini CLI in your home folder.");
  // Beside the transcripts lie saved tool results and notes.
  const transcripts = findFiles(folders, onFailure).filter(({ path }) =>
    /(?:\.jsonl(?:\.\w+)?|session-[\w-]+\.json)$/.test(path),
  );
  // Newest first, so that the runs of most interest are on the screen while the rest are read.
  return changedWithin(days, transcripts).sort((a, b) => b.modifiedAt - a.modifiedAt);
}

async function importRuns(paths: string[], flags: Flags): Promise<void> {
  if (paths.length === 0 && !flags.local) {
    throw new LoopwatchError("usage", "Name files or folders to import, or add --local for this machine's history.");
  }
  const connection = flags.dryRun ? undefined : findConnection();
  const unreadable: [path: string, cause: string][] = [];
  const onFailure = (path: string, cause: string) => void unreadable.push([path, cause]);
  const inputs = [
    ...changedWithin(flags.days, findFiles(paths, onFailure)),
    ...(flags.local ? localInputs(flags.days ?? LOCAL_DAYS, onFailure) : []),
  ];

  const progress = new Progress(inputs.map((input) => input.bytes));
  const destination = connection && new Destination(connection, (line) => progress.say(line));
  const importer = new Importer(destination, progress);
  for (const [path, cause] of unreadable) importer.fail(path, cause);
  try {
    for (const input of inputs) await importer.import(input);
  } finally {
    progress.clear();
  }
  report(importer, destination, flags.json ?? false);
  const foundNothing = importer.runs.size === 0 && !flags.local;
  process.exitCode = importer.failures.length > 0 || foundNothing ? EXIT.failed : EXIT.ok;
}
