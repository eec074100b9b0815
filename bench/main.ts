// `npm run bench -- --help`. docs/speed.md has the method.
import os from "node:os";
import { Argument, Command, Option } from "commander";
import { startPostgres } from "../tests/support/postgres";
import { available, postgresBin } from "../tests/support/programs";
import { decisions } from "./decisions";
import { footprint } from "./footprint";
import { hook } from "./hook";
import { importing } from "./import";
import { ingest } from "./ingest";
import { longRun } from "./long-run";
import { otlp } from "./otlp";
import { phone } from "./phone";
import { screens } from "./screens";
import { figureLine } from "./support/figure";
import type { Cluster, Measure } from "./support/rig";

const OF_THE_SERVER: Record<string, Measure> = { otlp, ingest, "long-run": longRun, decisions, footprint, screens };
/** These say little about the database, so they run on the first alone. */
const MEASURES = { ...OF_THE_SERVER, hook, phone, import: importing };

const program = new Command("npm run bench --")
  .addArgument(new Argument("[measure...]", "all of them by default").choices(Object.keys(MEASURES)))
  .addOption(new Option("--database <kind>", "both by default").choices(["postgres", "embedded"]))
  .parse();
const { database } = program.opts<{ database?: string }>();

let remaining: Record<string, Measure> = MEASURES;

async function measureOn(title: string, cluster: Cluster): Promise<void> {
  for (const [name, measure] of Object.entries(remaining)) {
    if (program.args.length > 0 && !program.args.includes(name)) continue;
    console.log(`\n${name}, on ${title}`);
    for (const figure of await measure(cluster)) console.log(`  ${figureLine(figure)}`);
  }
  remaining = OF_THE_SERVER;
}

console.log(`${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.version}`);
if (database !== "embedded" && available(postgresBin(), "Postgres", "Get it with `apt-get install postgresql`.")) {
  const cluster = await startPostgres({ durable: true });
  try {
    await measureOn("Postgres", cluster.url);
  } finally {
    await cluster.dispose();
  }
}
if (database !== "postgres") await measureOn("the embedded database", null);
