// `fill STEPS KEY…` leaves a spool for each key, unsent. `replay STEPS KEY…` sends them all at once.
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Loopwatch } from "../../../dist/sdk/index.mjs";

const [verb, steps, ...keys] = process.argv.slice(2);

async function fill(loopwatch, run, spool) {
  const step = (_, n) => ({ run, id: `${spool}-${n}`, type: "tool.finished", tool: "Read", input: `${spool}/${n}.ts` });
  loopwatch.report(Array.from({ length: Number(steps) }, step));
  await loopwatch.close({ timeoutMs: 0 });
}

async function replay(loopwatch) {
  while ((await loopwatch.flush({ timeoutMs: 60_000 })).kind !== "sent") await sleep(100);
  await loopwatch.close();
}

await Promise.all(
  keys.map((key, spool) => {
    process.env.XDG_STATE_HOME = path.resolve("spools", `${spool}`);
    return { fill, replay }[verb](new Loopwatch({ onNotice() {} }), key, spool);
  }),
);
