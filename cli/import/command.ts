import { existsSync } from "node:fs";
import type { Command } from "commander";
import { parseCount } from "@/cli/terminal/options";
import { EXIT, printMessage } from "@/cli/terminal/output";
import { CONNECTABLE, labelsOf } from "@/lib/harnesses/list";
import { loadFormats } from "@/lib/harnesses/load-formats";
import { loadSetup } from "@/lib/harnesses/load-setup";
import type { Format } from "@/lib/harnesses/shared/transcripts/format";
import { findConnection, LoopwatchError } from "@/lib/sdk";
import { plural } from "@/lib/text/format";
import { Destination } from "./destination";
import { findFiles, type Input, type OnFailure } from "./find-files";
import { Importer } from "./import-files";
import { ofThisProject } from "./of-this-project";
import { Progress } from "./progress";
import { report } from "./report";

type Flags = { local?: boolean; days?: number; dryRun?: boolean; json?: boolean };

const WITH_HISTORY = CONNECTABLE.filter(({ localHistory }) => localHistory);
const LOCAL_DAYS = 31;
const DAY_MS = 86_400_000;

export function registerImport(program: Command): void {
  program
    .command("import")
    .description("import past runs from harnesses' own files")
    .argument("[path...]", "files, or folders to search")
    .option("--local", `import the history of ${labelsOf(WITH_HISTORY, "and")} on this machine`)
    .option("--days <n>", `only files changed in the last n days (default: ${LOCAL_DAYS} for --local)`, parseCount)
    .option("--dry-run", "list the runs, and send nothing")
    .option("--json", "print {runs: [{key, id, url}]}")
    .action(importRuns);
}

function changedWithin(days: number | undefined, inputs: Input[]): Input[] {
  const recent = inputs.filter((input) => !days || input.modifiedAt >= Date.now() - days * DAY_MS);
  const older = plural(inputs.length - recent.length, "file");
  if (recent.length < inputs.length)
    printMessage(`Leaving out ${older} older than ${plural(days ?? 0, "day")}. Raise --days for more.`);
  return recent;
}

async function localInputs(days: number, formats: Format[], onFailure: OnFailure): Promise<Input[]> {
  const setups = await Promise.all(WITH_HISTORY.map(loadSetup));
  const folders = setups.flatMap((setup) => setup.historyFolders?.() ?? []).filter(existsSync);
  if (folders.length === 0) printMessage(`There is no history of ${labelsOf(WITH_HISTORY, "or")} in your home folder.`);
  // Beside the transcripts lie saved tool results and notes.
  const names = [/\.jsonl(?:\.\w+)?$/, ...setups.flatMap(({ historyFile }) => historyFile ?? [])];
  const transcripts = findFiles(folders, formats, onFailure).filter(({ path }) =>
    names.some((name) => name.test(path)),
  );
  // Newest first, so that the runs of most interest are on the screen while the rest are read.
  return (await ofThisProject(changedWithin(days, transcripts))).sort((a, b) => b.modifiedAt - a.modifiedAt);
}

async function importRuns(paths: string[], flags: Flags): Promise<void> {
  if (paths.length === 0 && !flags.local) {
    throw new LoopwatchError("usage", "Name files or folders to import, or add --local for this machine's history.");
  }
  const connection = flags.dryRun ? undefined : findConnection();
  const formats = await loadFormats();
  const unreadable: [path: string, cause: string][] = [];
  const onFailure = (path: string, cause: string) => void unreadable.push([path, cause]);
  const inputs = [
    ...changedWithin(flags.days, findFiles(paths, formats, onFailure)),
    ...(flags.local ? await localInputs(flags.days ?? LOCAL_DAYS, formats, onFailure) : []),
  ];

  const progress = new Progress(inputs.map((input) => input.bytes));
  const destination = connection && new Destination(connection, (line) => progress.printMessage(line));
  const importer = new Importer(formats, destination, progress);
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
