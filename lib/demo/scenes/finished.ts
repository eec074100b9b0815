import { tests, types } from "../agent/check-results";
import type { Scene } from "../agent/demo-agent";
import { harnessAt } from "./harness";

const SYNC = ["sync › merges offline edits", "sync › keeps the newer note"];

export const failed: Scene = {
  key: "offline-sync",
  details: {
    title: "Merge offline edits",
    harness: "loopwatch loop",
    model: harnessAt(0).model,
    unattended: false,
    repo: "mobile",
    branch: "offline-sync",
  },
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
