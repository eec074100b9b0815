import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { messageOf } from "@/lib/sdk/errors";
import { type Run, readCorpus } from "./corpus";
import { evaluateField } from "./field/evaluate";
import { judge } from "./judge";
import { leaveOneOut } from "./leave-one-out";
import { PUBLISHED_RULES } from "./published-rules";
import { mistakes, table, tablesBy } from "./report";
import { firstAlarm, isQuietInTheField, type Judged, meetsTargets, score } from "./score";

const names = (list: string) => list.split(",");

const command = new Command("npm run eval --")
  .description("Replays labelled runs and real sessions through the fold, and scores its findings.")
  .argument("<dirs...>", "folders of .jsonl or .jsonl.gz files with one run a line, or of sessions with a labels.tsv")
  .option("--only <sources>", "score only these files or repositories, separated by commas", names)
  .option("--skip <sources>", "leave these unopened", names)
  .option("--mistakes", "list the misses and the false alarms")
  .option("--without-status", "hide whether each call failed, as some harnesses do")
  .option("--leave-one-out", "score each source with thresholds chosen on the others")
  .option("--check", "exit 1 if a target is missed")
  .showHelpAfterError()
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
  .parse();
type Flags = Partial<Record<"mistakes" | "withoutStatus" | "leaveOneOut" | "check", true>>;
const options = command.opts<Flags & { only?: string[]; skip?: string[] }>();

const isWanted = (source: string) => (options.only?.includes(source) ?? true) && !options.skip?.includes(source);
const withoutStatus = (run: Run): Run => ({ ...run, steps: run.steps.map((step) => ({ ...step, error: null })) });

function judgeTargets(targets: string, met: boolean): void {
  console.log(`Targets (${targets}): ${met ? "met" : "MISSED"}\n`);
  if (options.check && !met) process.exitCode = 1;
}

function scoreRuns(runs: Run[]): void {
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
    const bySource = folds.map(({ source, judged }): [string, Judged[]] => [source, judged]);
    console.log(table("Left out", [...bySource, ["All", folds.flatMap(({ judged }) => judged)]]));
    console.log(`${folds.map(({ source, chosen }) => `Chosen without ${source}: ${chosen}`).join("\n")}\n`);
  }
  judgeTargets("80% caught, 2% of healthy, 15% of progressing, delay 10", meetsTargets(score(ours)));
}

try {
  // npm runs a script in the package's folder, wherever it was typed.
  const folders = command.args.map((dir) => resolve(process.env.INIT_CWD ?? ".", dir));
  const ofSessions = folders.filter((folder) => existsSync(join(folder, "labels.tsv")));
  const runs = folders.flatMap((folder) => (ofSessions.includes(folder) ? [] : readCorpus(folder, isWanted)));
  if (runs.length > 0) scoreRuns(options.withoutStatus ? runs.map(withoutStatus) : runs);
  let scored = runs.length;
  for (const folder of ofSessions) {
    const { text, outcomes } = await evaluateField(folder, options);
    scored += outcomes.length;
    if (outcomes.length === 0) continue;
    console.log(`${text}\n`);
    judgeTargets("no false alarm, a finding on 5% of sessions", isQuietInTheField(outcomes));
  }
  if (scored === 0) throw new Error("--only and --skip leave nothing to score.");
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
