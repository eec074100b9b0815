// Agents on the built SDK. They work until SIGUSR2, then print all that they reported and were told.
import { setTimeout as sleep } from "node:timers/promises";
import { Loopwatch } from "../../../dist/sdk/index.mjs";

const keys = process.argv.slice(2);
const loopwatch = new Loopwatch();
let working = true;
process.on("SIGUSR2", () => {
  working = false;
});

async function work(key) {
  const run = loopwatch.run(key);
  const [events, asked] = [[], []];
  let waiting = false;
  const ask = async (title) => {
    waiting = true;
    const { outcome, note, request } = await run.ask({ kind: "approval", title });
    waiting = false;
    return { id: request.id, title, outcome, note };
  };
  for (let step = 0; working; step++) {
    const id = `step-${step}`;
    run.report({ id, type: "tool.finished", tool: "Read", input: { path: `${step}.ts` }, output: `${id} `.repeat(60) });
    events.push(id);
    if (step % 5 === 0 && !waiting) asked.push(ask(`${key} ${id}`));
    // Paced by the server while it is up, so that a slow machine is not buried.
    if (step % 5 === 4) await loopwatch.flush({ timeoutMs: 20_000 });
    await sleep(50);
  }
  return { key, events, answers: await Promise.all(asked) };
}

console.error("working");
const runs = await Promise.all(keys.map(work));
while ((await loopwatch.flush()).kind !== "sent") await sleep(100);
await loopwatch.close();
console.log(JSON.stringify(runs));
