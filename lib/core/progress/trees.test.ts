import { expect, test } from "vitest";
import { REPLAY_START, type Replayed, replay } from "../fold/replay";
import { edit, judged, succeeded, tests } from "../testing/verdicts";

const snapshot = (tree: string): Replayed => ({ type: "snapshot", tree, files: [{ path: "src/app.ts" }] });
const pass = (tree?: string, more = {}): Replayed => ({ ...judged(tests(0, 9)), tree, ...more });
const fail = (tree: string): Replayed => ({ ...judged(tests(1, 9)), tree });
const lint = (tree: string, ok = true): Replayed => ({ ...judged({ name: "lint", ok }), tree });
const subagentEdit: Replayed = { note: { type: "descendant.edited" }, at: REPLAY_START + 60_000 };
const [A, B] = [snapshot("a"), snapshot("b")];
const SKIPPED: Replayed = { type: "snapshot.skipped", reason: "Git took too long to read the files." };
const BACKLOG: Replayed = { type: "heartbeat", backlog: 1 };
const NOW = "9 tests pass, on the files as they are now";
const CHANGED = "The checks passed, but the files have changed since";
const EDITED = "`tests` passed, but before the last edit";
const onSubjects = Array.from({ length: 250 }, (_, n) => pass("a", { subject: `claim ${n}` }));

test.each<[string, Replayed[], boolean, string]>([
  ["a pass of the latest tree", [edit(), A, pass("a")], true, NOW],
  ["a pass that comes before its snapshot", [A, pass("b"), B], true, NOW],
  ["a change that no tool call showed", [A, pass("a"), B], false, CHANGED],
  [
    "one check on an older tree",
    [A, pass("a"), B, lint("b")],
    false,
    "`tests` passed, but the files have changed since",
  ],
  ["an edit after the latest snapshot", [A, pass("a"), edit()], false, EDITED],
  ["an edit that left the tree as it was", [A, pass("a"), edit(), A], true, NOW],
  ["a subagent's edit", [A, pass("a"), subagentEdit], false, EDITED],
  ["a subagent's edit that left the tree as it was", [A, pass("a"), subagentEdit, A], true, NOW],
  ["an edit while the checks ran", [A, { type: "checks.started" }, edit(), pass("a")], false, EDITED],
  ["going back to the tree that passed", [A, pass("a"), edit(), B, edit(), A], true, NOW],
  ["a late failure of an older tree", [A, B, pass("b"), fail("a")], true, NOW],
  ["a late pass of an older tree", [A, B, fail("b"), pass("a")], false, "1 test failing"],
  [
    "a late pass that names no check",
    [A, B, fail("b"), { type: "verdict", ok: true, tree: "a" }],
    false,
    "1 test failing",
  ],
  ["a late failure of a check that has not run since", [A, B, pass("b"), lint("a", false)], false, "`lint` failing"],
  ["a failure of a tree that is yet to be reported", [A, pass("a"), fail("b")], false, "1 test failing"],
  ["a pass without a tree", [A, pass(), B], true, "9 tests pass"],
  ["a pass without a tree, before an edit", [A, pass(), edit(), A], false, EDITED],
  [
    "a later look that failed",
    [A, pass("a"), SKIPPED],
    false,
    "The checks passed, but the files could not be looked at since",
  ],
  ["a look that failed, and one that did not", [A, pass("a"), SKIPPED, A], true, NOW],
  ["work elsewhere that is not shown", [A, { ...SKIPPED, partial: true }, pass("a")], true, NOW],
  ["a backlog that a finish came before", [A, pass("a"), succeeded, BACKLOG], true, NOW],
  [
    "that backlog, once the run goes on",
    [A, pass("a"), succeeded, BACKLOG, { type: "message", text: "More" }],
    false,
    "The checks passed, but some of the run's events are still on their way",
  ],
  ["a tree without a snapshot", [pass("a"), edit()], false, EDITED],
  [
    "forgotten passes of an older tree",
    [A, ...onSubjects, B, ...onSubjects.slice(38).map((one) => ({ ...one, tree: "b" }))],
    false,
    "Some checks passed, but before the last edit",
  ],
])("%s", (_name, events, verified, verification) => {
  expect(replay(events).run).toMatchObject({ verified, verification });
});

test("a snapshot is wanted only where one of the same tree would restore a pass", () => {
  const wanting = [
    [A, pass("a"), edit()],
    [pass("a"), edit()],
  ];
  const others = [
    [A, pass("a")],
    [A, pass("a"), edit(), A],
    [A, fail("a"), edit()],
    [A, edit()],
  ];
  for (const events of wanting) expect(replay(events).run.wantsSnapshot).toBe(true);
  for (const events of others) expect(replay(events).run.wantsSnapshot).toBeUndefined();
});

test("success is an unverified claim only if the tree has changed", () => {
  const reasons = (...events: Replayed[]) =>
    replay([A, pass("a"), ...events, succeeded]).findings.map(({ reason }) => reason);
  expect([reasons(B), reasons(edit(), A)]).toEqual([["unverified_claim"], []]);
});

test("a check says how many tests it has gained since its first result", () => {
  const { verdicts } = replay([9, 9, 12, 8].map((total) => judged(tests(1, total))));
  expect(verdicts.map(({ checks }) => checks[0].newTests)).toEqual([undefined, undefined, 3, -1]);
});
