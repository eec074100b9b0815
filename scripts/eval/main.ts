import { resolve } from "node:path";
import { Command } from "commander";
import { type Run, readCorpus } from "./corpus";
import { judge } from "./judge";
import { leaveOneOut } from "./leave-one-out";
import { PUBLISHED_RULES } from "./published-rules";
import { mistakes, table, tablesBy } from "./report";
import { firstAlarm, type Judged, meetsTargets, score } from "./score";

const command = new Command("npm run eval --")
  .description("Replays labelled runs through the fold, and scores its stuck findings.")
  .argument("<dir>", "a folder of .jsonl or .jsonl.gz files, one run a line")
  .option("--mistakes", "list the misses and the false alarms")
  .option("--without-status", "hide whether each call failed, as some harnesses do")
  .option("--leave-one-out", "score each source with thresholds chosen on the others")
  .option("--check", "exit 1 if a target is missed")
  .showHelpAfterError()
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
  .parse();
const options = command.opts<Partial<Record<"mistakes" | "withoutStatus" | "leaveOneOut" | "check", true>>>();

function load(): Run[] {
  try {
    // npm runs a script in the package's folder, wherever it was typed.
    return readCorpus(resolve(process.env.INIT_CWD ?? ".", command.args[0] ?? "."));
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    return process.exit(2);
  }
}

const withoutStatus = (run: Run): Run => ({ ...run, steps: run.steps.map((step) => ({ ...step, error: null })) });
const runs = options.withoutStatus ? load().map(withoutStatus) : load();
const ours = runs.map(judge);
const rows: [string, Judged[]][] = [["Loopwatch", ours]];
for (const [name, rule] of Object.entries(PUBLISHED_RULES)) {
  rows.push([name, runs.map((run) => ({ run, alarmAt: firstAlarm(run, rule(run.steps)) }))]);
}

const sections = [
  ...tablesBy("Source", (run) => run.source, rows),
  ...tablesBy("Kind", (run) => (run.group === "stuck" ? (run.kind ?? null) : null), rows),
  table("All runs", rows),
];
console.log(sections.join("\n"));
if (options.mistakes) console.log(`${mistakes(ours).sort().join("\n")}\n`);
if (options.leaveOneOut) {
  const folds = leaveOneOut(runs);
  const all = folds.flatMap(({ judged }) => judged);
  console.log(
    table("Left out", [...folds.map(({ source, judged }): [string, Judged[]] => [source, judged]), ["All", all]]),
  );
  console.log(`${folds.map(({ source, chosen }) => `Chosen without ${source}: ${chosen}`).join("\n")}\n`);
}

const met = meetsTargets(score(ours));
console.log(`Targets (85% caught, 2% of healthy, 15% of progressing, delay 10): ${met ? "met" : "MISSED"}`);
if (options.check && !met) process.exitCode = 1;
