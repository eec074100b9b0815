import type { addProject } from "./people";

const TASKS = ["Percent coupons", "VAT in totals", "Catalan translation", "Search without accents", "Strict types"];
const RESULT = "Done!\n\n## Summary\n\nCoupons now apply at checkout, and `total()` never goes below zero.";
const FAILING_STEP = {
  type: "tool.finished",
  tool: "Bash",
  input: { command: "make" },
  output: "Error: no rule",
  ok: false,
};

const tests = (failed: number) => ({
  type: "verdict",
  ok: failed === 0,
  checks: [{ name: "tests", ok: failed === 0, passed: 214 - failed, failed }],
});
const ended = (n: number) => [
  { type: "snapshot", tree: "t1", base: "t0", files: [{ path: "src/cart.ts", added: 84 + n, removed: n }] },
  { ...tests(n % 4 === 1 ? 3 : 0), tree: "t1" },
  { type: "message", text: RESULT },
  { type: "run.finished", outcome: "succeeded" },
];
const plan = ["done", "done", "done", "doing", "todo"].map((state, n) => ({
  type: "item",
  item: `${n}`,
  state,
  title: "Type the order and invoice modules",
}));

/** How many runs of each kind, and their events. Only unattended ones become ready for review. */
const KINDS = [
  { count: 3, events: () => Array(20).fill(FAILING_STEP) },
  { count: 2, events: () => [{ type: "run.idle", reason: "needs_person", message: "Shall I drop the old column?" }] },
  { count: 9, events: ended, unattended: true },
  { count: 8, events: () => [...plan, tests(41), tests(20), tests(6)] },
  { count: 8, events: ended },
];

/** 30 runs in every state, and 10 more that wait for the same command. */
export async function sendNight(api: Awaited<ReturnType<typeof addProject>>) {
  let n = 0;
  function started(unattended = false) {
    const title = `${TASKS[n % TASKS.length]} ${++n}`;
    return { type: "run.started", title, repo: n % 3 ? "shop" : "admin", branch: `feat/${n}`, unattended };
  }
  for (const { count, events, unattended } of KINDS) {
    for (let made = 0; made < count; made++)
      await api.send(`night-${n}`, started(unattended), { type: "usage", costUsd: 0.5 }, ...events(n));
  }
  async function askToInstall(run: string) {
    await api.send(run, started());
    const input = { command: "npm install date-fns@4", description: `Install the date library for ${run}` };
    return api.ask(run, {
      title: `Run “${input.command}”?`,
      context: input.description,
      action: { tool: "Bash", input },
    });
  }
  const requests = [];
  for (let made = 0; made < 10; made++) requests.push(await askToInstall(`asking-${made}`));
  return { requests, askToInstall };
}
