// `npm run bench -- --help`. docs/speed.md has the method.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { startPostgres } from "../tests/support/postgres";
import { ROOT } from "../tests/support/process";
import { available, postgresBin } from "../tests/support/programs";
import { manyAgents } from "./agents";
import { decisions } from "./decisions";
import { diff } from "./diff";
import { download } from "./download";
import { footprint } from "./footprint";
import { hook } from "./hook";
import { importing } from "./import";
import { ingest } from "./ingest";
import { longRun } from "./long-run";
import { otlp } from "./otlp";
import { phone } from "./phone";
import { prepared } from "./prepared";
import { screens } from "./screens";
import { singleEvent } from "./single-event";
import { COMPARISON_HEADING, figureLine } from "./support/figure";
import type { Measure } from "./support/rig";
import { openTabs } from "./tabs";

const OF_THE_SERVER: Record<string, Measure> = {
  "single-event": singleEvent,
  agents: manyAgents,
  tabs: openTabs,
  otlp,
  ingest,
  "long-run": longRun,
  decisions,
  footprint,
  screens,
};
/** These run on the first database alone. */
const MEASURES = { ...OF_THE_SERVER, download, prepared, hook, phone, diff, import: importing };
/** These rely on this checkout's own source or screens, so `--against` leaves them alone. */
const NOT_COMPARED: Measure[] = [ingest, footprint, prepared, phone, diff, importing];

const DATABASES = {
  postgres: { title: "Postgres", agents: 300 },
  embedded: { title: "the embedded database", agents: 150 },
};
type Database = keyof typeof DATABASES;

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

function builtCheckout(folder: string): string {
  if (fs.existsSync(path.join(folder, "dist", "server.stamp"))) return path.resolve(folder);
  throw new InvalidArgumentError("It is not a built checkout of Loopwatch. Run `npm run build` there.");
}

const program = new Command("npm run bench --")
  .addArgument(new Argument("[measure...]", "all of them by default").choices(Object.keys(MEASURES)))
  .addOption(new Option("--database <kind>", "both by default").choices(Object.keys(DATABASES)))
  .option("--against <folder>", "measure another built checkout too, and compare", builtCheckout)
  .option("--seconds <n>", "how long a measure of steady load lasts", wholeNumber, 20)
  .option("--agents <n>", "how many agents send at once (default: 300 on Postgres, 150 embedded)", wholeNumber)
  .option("--runs <n>", "how many past runs `screens` stores", wholeNumber, 10_000)
  .parse();
const options = program.opts<{
  database?: Database;
  against?: string;
  seconds: number;
  agents?: number;
  runs: number;
}>();

async function figuresOf(measure: Measure, checkout: string, database: Database) {
  // A new cluster each time, since the upkeep of an earlier measure's data would count as this one's CPU.
  const cluster = database === "postgres" ? await startPostgres({ durable: true }) : null;
  const { seconds, runs, agents = DATABASES[database].agents } = options;
  try {
    return await measure({ checkout, cluster, seconds, agents, runs });
  } finally {
    await cluster?.dispose();
  }
}

async function report(name: string, measure: Measure, database: Database): Promise<void> {
  console.log(`\n${name}, on ${DATABASES[database].title}`);
  const others =
    options.against && !NOT_COMPARED.includes(measure) ? await figuresOf(measure, options.against, database) : [];
  const figures = await figuresOf(measure, ROOT, database);
  if (others.length > 0) console.log(`  ${COMPARISON_HEADING}`);
  for (const [n, figure] of figures.entries()) console.log(`  ${figureLine(figure, others[n])}`);
}

const databases: Database[] = [];
if (
  options.database !== "embedded" &&
  available(postgresBin(), "Postgres", "Get it with `apt-get install postgresql`.")
)
  databases.push("postgres");
if (options.database !== "postgres") databases.push("embedded");

console.log(`${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.version}`);
for (const database of databases) {
  for (const [name, measure] of Object.entries(database === databases[0] ? MEASURES : OF_THE_SERVER)) {
    if (program.args.length === 0 || program.args.includes(name)) await report(name, measure, database);
  }
}
