import type { Scene } from "../agent";
import { lint, tests, types } from "../checks";

const EXPORTS = ["export › quotes commas", "export › keeps accents", "export › streams large files"];

export const verified: Scene = {
  key: "csv-export",
  details: { title: "Export orders as CSV", harness: "claude-code", repo: "shop", branch: "csv-export" },
  minutesAgo: 25,
  past(agent) {
    agent.read("src/orders/list.ts");
    agent.check(types(), lint, tests(209, EXPORTS, "Expected a file, received 404"));
    agent.edit("src/orders/routes.ts", "export default router;", 'router.get("/csv", csv);\nexport default router;');
    agent.check(types(), lint, tests(209, EXPORTS.slice(2), "Expected under 50 MB of memory, received 412 MB"));
    agent.edit("src/orders/csv.ts", "await orders.all()", "orders.stream()");
    agent.commit("9c41e7a");
    agent.check(types(), lint, tests(209));
    agent.report({ type: "effect", summary: "Opened a pull request for the CSV export", commit: "9c41e7a" });
    agent.finish("succeeded", "Orders can be exported as CSV, and 209 tests pass.");
  },
};

const SYNC = ["sync › merges offline edits", "sync › keeps the newer note"];

export const failed: Scene = {
  key: "offline-sync",
  details: { title: "Merge offline edits", harness: "codex", repo: "mobile", branch: "offline-sync" },
  minutesAgo: 70,
  past(agent) {
    const round = (failing: string[]) => agent.check(types(), tests(57, failing, "Expected 2 notes, received 1"));
    agent.read("src/sync/merge.ts");
    round(SYNC);
    agent.edit("src/sync/merge.ts", "return remote;", "return newerOf(local, remote);");
    round(SYNC.slice(0, 1));
    agent.read("src/sync/protocol.ts");
    agent.say("The server sends no version for a note, so two edits cannot be told apart. That needs an API change.");
    agent.finish("failed", "One test still fails: merging needs a version that the server does not send.");
  },
};
