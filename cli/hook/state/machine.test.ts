import { expect, test, vi } from "vitest";
import { AT_THE_TERMINAL } from "@/lib/protocol/withdrawal";
import { StateMachine } from "./engine";
import * as on from "./machine";

const transitions = Object.fromEntries(Object.entries(on).filter(([, value]) => Array.isArray(value)));
const NOW = 1_000_000;
const [LIVE, DEAD] = [1, 2];

/** A run whose files are an object's fields, named `kind` or `kind:id`. `meanwhile` plays another process after each change. */
function runWith(
  { headless = false, subagent = false, inLoop = false, isSaved = true, ...given },
  meanwhile = (_files) => {},
) {
  const files = { ...given };
  const nameOf = (kind, id) => (id ? `${kind}:${id}` : kind);
  const store = {
    isSaved,
    isUsable: () => true,
    get: (kind, id) => files[nameOf(kind, id)],
    all: (kind) => Object.keys(files).flatMap((name) => (name.startsWith(`${kind}:`) ? [files[name]] : [])),
    set(kind, value, id) {
      files[nameOf(kind, id)] = value;
      meanwhile(files);
    },
    claim(kind, value, id) {
      if (nameOf(kind, id) in files) return false;
      store.set(kind, value, id);
      return true;
    },
    remove(kind, id) {
      delete files[nameOf(kind, id)];
      meanwhile(files);
    },
  };
  const reports: object[] = [];
  const environment = { headless, subagent, inLoop, now: () => NOW, isAlive: (pid) => pid === LIVE };
  const machine = new StateMachine(store, environment, (event) => reports.push(event));
  return { machine, files, reports, before: given };
}

// States, as the files that make them. The call is `c`, and its request `r`.
const harness = (pid) => ({ pid, headless: false, since: 0 });
const directive = (kind, createdAt = "1") => ({ id: kind, kind, by: "Ann", createdAt });
const CALL = { call: "c", tool: "Bash", print: "p", at: 0 };
const FAILURE = { message: "429", rateLimited: true };
const QUESTION = { kind: "question", title: "What next?" };
const open = { harness: harness(LIVE) };
const orphaned = { harness: harness(DEAD) };
const busy = { phase: { is: "busy" } };
const idle = { phase: { is: "idle" } };
const interrupted = { phase: { is: "interrupted" } };
const finished = (outcome, summary?) => ({ phase: { is: "finished" }, ending: { outcome, summary } });
const paused = { "control:pause": directive("pause") };
const stopped = { "control:stop": directive("stop") };
const lifted = { "lifted:stop": true };
const planned = { "planned:c": { call: "c", print: "p" } };
const calling = { "call:c": CALL };
const unsettled = { "unsettled:c": { call: "c", tool: "Bash", input: {}, output: "out" } };
const background = { "background:c": { call: "c", tool: "Bash", input: {}, status: "running" } };
const rejected = { "refused:c": true };
const claimed = { "asked:c": {} };
const pending = { "asked:c": { request: "r" } };
const withdrawing = (reason) => ({ "stale:r": { request: "r", reason } });
const noWork = { reason: { reason: "no_work", message: "All done." } };
const needsPerson = { reason: { reason: "needs_person", message: "No key." } };
const changed = { snapshot: { root: "/shop", tree: "t", hasChanges: true, hasChecks: true } };
const checked = (status, tree = "t") => ({ checked: { tree, status, failures: "" } });
const headless = { headless: true };
const subagent = { subagent: true };

test.each([
  [{}, "SESSION.closed TURN.none"],
  [{ ...open, ...busy, ...planned }, "SESSION.open TURN.busy CALL.planned"],
  [{ ...orphaned, ...idle, ...paused }, "SESSION.orphaned TURN.idle CONTROL.paused"],
  [{ ...interrupted, "control:resume": directive("resume", "2"), ...paused }, "SESSION.closed TURN.interrupted"],
  [{ ...finished("cancelled"), ...stopped }, "SESSION.closed TURN.finished CONTROL.stopped"],
  [{ ...calling, ...claimed }, "SESSION.closed TURN.none CALL.open REQUEST.claimed"],
  [{ ...unsettled, ...pending }, "SESSION.closed TURN.none CALL.unsettled REQUEST.pending"],
  [{ ...rejected, ...withdrawing("") }, "SESSION.closed TURN.none CALL.rejected REQUEST.withdrawing"],
])("the files %j are the states %s", (files, expected) => {
  const { machine } = runWith(files);
  const { SESSION, TURN, CONTROL, CALL, REQUEST } = on;
  const holding = Object.entries({ SESSION, TURN, CONTROL, CALL, REQUEST }).flatMap(([group, states]) =>
    Object.keys(states).flatMap((name) =>
      machine.is(states[name], { call: "c", request: "r" }) ? `${group}.${name}` : [],
    ),
  );
  expect(holding.join(" ")).toBe(expected);
});

test.each([
  [{}, ""],
  [changed, "due"],
  [{ snapshot: { ...changed.snapshot, hasChanges: false } }, ""],
  [{ snapshot: { ...changed.snapshot, hasChecks: false } }, ""],
  [{ ...changed, ...checked("passed") }, ""],
  [{ ...changed, ...checked("failed") }, "failing"],
  [{ ...changed, ...checked("failed", "earlier") }, "due"],
  [{ ...changed, ...checked("sent_back") }, "due"],
  [{ ...changed, ...checked("broken") }, "due"],
  [{ ...changed, ...checked("asked") }, ""],
])("with the files %j, checks are %j", (files, expected) => {
  const { machine } = runWith(files);
  expect(
    Object.keys(on.CHECKS)
      .filter((name) => machine.is(on.CHECKS[name]))
      .join(" "),
  ).toBe(expected);
});

/** No file may change, and nothing may be reported. */
const UNCHANGED = Symbol("unchanged");

const c = { call: "c" };
const bash = { ...c, tool: "Bash", input: {} };
const ended = (outcome, summary?) => ({ type: "run.finished", outcome, summary });
const toolFinished = (fields) => ({ type: "tool.finished", ...c, ...fields });
const receipt = (of, fields = {}) => ({ type: "receipt", of, ...fields });
const userMessage = (text) => ({ type: "message", role: "user", text });
const LIMITED = "The model's API is rate limiting: 429";
const apiFailed = { type: "api.failed", text: LIMITED, rateLimited: true };
const rateLimited = { type: "run.idle", reason: "rate_limited", message: "429" };
const compacted = { type: "context.compacted", trigger: "auto" };
const ESC = "Interrupted at the terminal.";
const CLOSED = "The conversation was closed in the middle of a turn.";
const EXITED = "Codex exited in the middle of a turn: it was ended, or the model's API failed.";
const DIED = "The agent's process ended without a word.";
const codex = { label: "Codex" };

type Case = [before: object, event: unknown, after: object | typeof UNCHANGED, reports?: object[]];

// biome-ignore format: a case reads best on one line
const CASES: Record<string, Case[]> = {
  // The session
  conversationLoaded: [[{ ...open, ...idle }, undefined, idle], [{}, undefined, UNCHANGED]],
  sessionOpened: [[{}, harness(LIVE), open], [orphaned, harness(LIVE), open], [open, harness(3), UNCHANGED]],
  dialogClosed: [[{ ...calling, ...pending }, c, withdrawing(AT_THE_TERMINAL)]],
  turnLeftToBackground: [[{ ...busy, continuations: 1 }, { message: "Running: make" }, { phase: { is: "idle", background: true } }, [{ type: "run.idle", background: true }]]],
  promptsScheduled: [
    [{ "scheduled:a": "a" }, { prints: ["b"] }, { "scheduled:a": "a", "scheduled:b": "b" }],
    [{ "scheduled:a": "a" }, { prints: ["b"], isAll: true }, { "scheduled:b": "b" }],
  ],
  reviewerRead: [
    [{}, { isAutomatic: true }, { reviewsItself: true }],
    [{ reviewsItself: true }, { isAutomatic: false }, {}],
  ],
  sessionEnded: [
    [{ ...open, ...headless, phase: { is: "idle", background: true } }, codex, finished("unknown"), [ended("unknown")]],
    [{ ...open, ...finished("failed") }, codex, finished("failed")],
    [{ ...open, ...idle, ...headless }, codex, idle],
    [{ ...open, ...idle, words: "Bye" }, codex, { ...finished("unknown", "Bye"), words: "Bye" }, [ended("unknown", "Bye")]],
    [{ ...open, ...idle, ...noWork }, codex, { ...finished("succeeded"), ...noWork }, [ended("succeeded")]],
    [{ ...open, ...busy, ...calling, ...pending }, codex, { ...finished("cancelled", CLOSED), ...withdrawing("The conversation has ended.") }, [ended("cancelled", CLOSED)]],
    [{ ...open, ...interrupted, ...headless }, codex, finished("cancelled", CLOSED), [ended("cancelled", CLOSED)]],
    [{ ...open, ...busy, ...headless }, codex, finished("failed", EXITED), [ended("failed", EXITED)]],
    [{ ...open, ...headless }, codex, finished("failed", EXITED), [ended("failed", EXITED)]],
    [{ ...busy, ...headless, failure: FAILURE }, codex, { ...finished("failed", LIMITED), failure: FAILURE }, [apiFailed, ended("failed", LIMITED)]],
    [{ ...busy, failure: FAILURE }, codex, { ...finished("cancelled", CLOSED), failure: FAILURE }, [apiFailed, rateLimited, ended("cancelled", CLOSED)]],
  ],
  harnessDied: [[busy, undefined, finished("unknown", DIED), [ended("unknown", DIED)]], [finished("failed"), undefined, UNCHANGED]],
  harnessCrashed: [[{ ...orphaned, ...busy }, { pid: DEAD }, busy], [{ ...open, ...busy }, { pid: DEAD }, UNCHANGED]],
  subagentStarted: [[{}, { key: "a" }, { "child:a": "a" }]],
  subagentEnded: [[{ ...calling, words: "Found" }, undefined, { ...finished("unknown", "Found"), words: "Found" }, [ended("unknown", "Found")]]],
  parentEnded: [
    [busy, { summary: "Over" }, finished("cancelled", "Over"), [ended("cancelled", "Over")]],
    [{ ...busy, ...paused }, { summary: "Over" }, UNCHANGED],
    [finished("unknown"), { summary: "Over" }, UNCHANGED],
  ],

  conversationSaved: [[{}, { harness: "codex" }, { conversation: { harness: "codex" } }]],
  resumeStarted: [[{ injected: "Go" }, { pid: LIVE, steer: "s" }, { resuming: { pid: LIVE, steer: "s" } }], [{ resuming: { pid: LIVE } }, { pid: 3 }, UNCHANGED]],
  resumePrompted: [
    [{ resuming: { pid: LIVE, steer: "s" } }, undefined, { resuming: { pid: LIVE }, "steered:s": true }, [receipt("s")]],
    [{ resuming: { pid: DEAD, steer: "s" } }, undefined, UNCHANGED],
    [{ resuming: { pid: LIVE } }, undefined, UNCHANGED],
  ],
  resumeEnded: [[{ resuming: { pid: LIVE } }, undefined, {}]],

  // The turn
  turnHeldForReview: [[{ ...busy, ...headless, ...noWork, continuations: 1 }, undefined, { ...idle, ...noWork, continuations: 1 }, [{ type: "run.idle", reason: "no_work", review: true }]]],
  promptSeen: [[{ injected: "Go" }, undefined, {}]],
  personPrompted: [
    [{}, { text: "Fix it", title: "Fix" }, busy, [{ type: "run.started", id: "first-prompt", title: "Fix", goal: "Fix it" }, userMessage("Fix it")]],
    [{ ...idle, ...noWork, ...planned, words: "Bye", failure: FAILURE, sentBackAt: 1, continuations: 1, checkRetries: 3, checking: { id: "a" }, snapshotted: true }, { text: " " }, busy, [userMessage(" ")]],
    [{ ...interrupted, ...calling, ...pending }, { text: " " }, { ...busy, ...withdrawing(AT_THE_TERMINAL) }, [userMessage(" ")]],
    [{ ...idle, ...stopped }, { text: " " }, { ...busy, ...lifted }, [userMessage(" ")]],
    [{ ...idle, ...paused }, { text: " " }, { ...busy, ...paused }, [userMessage(" ")]],
  ],
  harnessPrompted: [[{ ...idle, sentBackAt: 1, continuations: 1 }, undefined, { ...busy, sentBackAt: 1, continuations: 1 }, [{ type: "run.started" }]]],
  agentSpoke: [
    [{ words: "Old" }, { text: "Hi\n" }, { words: "Hi" }, [{ type: "message", text: "Hi\n" }]],
    [{ words: "Hi" }, { text: "Hi\n" }, UNCHANGED],
    [{ words: "Hi" }, {}, UNCHANGED],
  ],
  reasonStated: [[busy, noWork.reason, { ...busy, ...noWork }]],
  turnEnded: [
    [busy, { review: true }, idle, [{ type: "run.idle", reason: "unexplained", review: true }]],
    [{ ...busy, continuations: 2 }, {}, idle, [{ type: "run.idle", reason: "unexplained" }]],
    [{ ...busy, ...noWork }, {}, { ...idle, ...noWork }, [{ type: "run.idle", ...noWork.reason }]],
    [busy, { ask: QUESTION, canWake: true }, { phase: { is: "idle", ask: QUESTION } }, [{ type: "run.idle", reason: "needs_person", message: "What next?" }]],
    [busy, { ask: QUESTION, canWake: false }, idle, [{ type: "run.idle", reason: "needs_person" }]],
    [{ ...busy, ...headless, words: "Done" }, {}, { ...finished("unknown", "Done"), words: "Done" }, [ended("unknown", "Done")]],
    [{ ...busy, ...headless, ...noWork }, {}, { ...finished("succeeded", "All done."), ...noWork }, [ended("succeeded", "All done.")]],
    [{ ...busy, ...headless, ...needsPerson }, {}, { ...idle, ...needsPerson }, [{ type: "run.idle", ...needsPerson.reason }]],
  ],
  textInjected: [[idle, { text: "Go" }, { ...idle, injected: "Go" }]],
  turnResumed: [[{ ...idle, ...noWork, words: "Bye" }, { text: "Go" }, { ...busy, injected: "Go" }]],
  turnContinued: [
    [busy, { text: "Go" }, { ...busy, injected: "Go", continuations: 1 }],
    [{ ...busy, continuations: 1 }, { text: "Go" }, { ...busy, injected: "Go", continuations: 2 }],
  ],
  replyDelivered: [[{ sentBackAt: 3, checkRetries: 3 }, { text: "Go", ids: ["a", "b"] }, {}, [receipt("a"), receipt("b"), userMessage("Go")]]],
  sendBackChosen: [[{}, { toolCalls: 3 }, { sentBackAt: 3 }]],
  turnInterrupted: [
    [{ ...busy, ...calling, ...pending }, undefined, { ...interrupted, ...withdrawing(ESC) }, [toolFinished({ status: "cancelled" }), { type: "run.idle", reason: "needs_person", message: ESC }]],
    [{ ...busy, ...calling, ...subagent }, undefined, finished("cancelled", ESC), [toolFinished({ status: "cancelled" }), ended("cancelled", ESC)]],
  ],
  limitWaitedOut: [[{ limitWaits: 1 }, undefined, { limitWaits: 2 }]],
  limitLeftToPerson: [[{ phase: { is: "idle", limit: FAILURE } }, undefined, idle, [{ type: "run.idle", reason: "needs_person" }]]],
  apiFailed: [
    [busy, FAILURE, { phase: { is: "idle", limit: FAILURE } }, [apiFailed, rateLimited]],
    [{ ...busy, ...headless }, { ...FAILURE, resetsAt: NOW + 5 }, idle, [apiFailed, { ...rateLimited, until: NOW + 5, exited: true }]],
    [{ ...busy, ...headless, inLoop: true }, FAILURE, finished("cancelled", LIMITED), [apiFailed, ended("cancelled", LIMITED)]],
    [busy, { ...FAILURE, retryAt: NOW + 59_999 }, busy, [apiFailed]],
    [{ ...busy, ...headless }, { ...FAILURE, retryAt: NOW + 60_000 }, busy, [apiFailed, { ...rateLimited, until: NOW + 60_000 }]],
    [busy, { message: "500", rateLimited: false }, idle, [{ type: "api.failed", text: "The model's API failed: 500" }, { type: "run.idle", reason: "resource_down" }]],
    [{ ...busy, ...headless }, FAILURE, finished("failed", LIMITED), [apiFailed, ended("failed", LIMITED)]],
    [{ ...busy, ...subagent }, FAILURE, finished("failed", LIMITED), [apiFailed, ended("failed", LIMITED)]],
  ],
  compacted: [
    [{}, { trigger: "auto" }, UNCHANGED],
    [subagent, { trigger: "auto" }, {}, [compacted]],
    [idle, { trigger: "auto" }, idle, [compacted]],
    [finished("failed", "No"), { trigger: "auto" }, finished("failed", "No"), [compacted, ended("failed", "No")]],
  ],
  listenerStarted: [[{ listener: 1 }, { pid: 2 }, { listener: 2 }]],
  watcherStarted: [[{ watcher: 1 }, { pid: 2 }, { watcher: 2 }]],

  // Directives
  controlReceived: [
    [busy, { directive: directive("pause"), stopNote: "Soon" }, { ...busy, ...paused }, [receipt("pause", { id: "receipt-pause", note: undefined })]],
    [{ ...busy, ...paused }, { directive: directive("stop"), stopNote: "Soon" }, { ...finished("cancelled", "Stopped by Ann."), ...stopped }, [receipt("stop", { note: "Soon" }), ended("cancelled", "Stopped by Ann.")]],
    [{ ...busy, ...stopped }, { directive: directive("stop") }, { ...busy, ...stopped }, [receipt("stop")]],
    [{ ...busy, ...lifted }, { directive: directive("stop") }, { ...busy, ...lifted }, [receipt("stop")]],
    [{ ...open, isSaved: false }, { directive: directive("pause") }, paused, [receipt("pause")]],
  ],
  controlRestored: [[open, directive("stop"), { ...open, ...stopped }], [{ ...open, isSaved: false }, directive("stop"), stopped]],
  closedByReviewer: [[paused, undefined, {}], [{ ...paused, ...stopped }, undefined, UNCHANGED]],
  steerClaimed: [[{}, { id: "s" }, { "steered:s": true }], [{ "steered:s": true }, { id: "s" }, UNCHANGED]],

  steerReleased: [[{ "steered:s": true }, { id: "s" }, {}]],

  // The work
  worktreeEntered: [[{}, { root: "/shop" }, { "worktree:/shop": { root: "/shop" } }]],
  snapshotTaken: [[{}, changed.snapshot, changed]],
  snapshotSkipped: [[changed, undefined, { snapshot: { ...changed.snapshot, hasChecks: false } }], [{}, undefined, UNCHANGED]],
  lastSnapshotClaimed: [[{}, undefined, { snapshotted: true }]],
  checksStarted: [[{ checking: { id: "old" } }, { id: "new" }, { checking: { id: "new" } }]],
  checksLeftRunning: [[{ checking: { id: "a", unattended: true } }, undefined, { checking: { id: "a", unattended: false } }]],
  checksEnded: [
    [{ checking: { id: "a" }, checkRetries: 2 }, { id: "a", ...checked("passed") }, checked("passed")],
    [{ checking: { id: "a" }, checkRetries: 2 }, { id: "a", ...checked("failed") }, { ...checked("failed"), checkRetries: 2 }],
    [{ checking: { id: "a" } }, { id: "a" }, {}],
    [{ checking: { id: "b" } }, { id: "a", ...checked("passed") }, UNCHANGED],
  ],
  failuresPassedOn: [
    [{ ...changed, ...checked("failed"), checkRetries: 1 }, { status: "sent_back" }, { ...changed, ...checked("sent_back"), checkRetries: 2 }],
    [{ ...changed, ...checked("failed") }, { status: "asked" }, { ...changed, ...checked("asked") }],
    [{ ...changed, ...checked("broken") }, { status: "sent_back" }, UNCHANGED],
  ],

  // Tool calls
  callPlanned: [[{}, planned["planned:c"], planned], [calling, planned["planned:c"], UNCHANGED]],
  plannedIdTaken: [[planned, c, {}], [{}, c, UNCHANGED]],
  callOpened: [[idle, CALL, { ...idle, ...calling }]],
  callStarted: [{}, busy, idle, interrupted].map((turn) => [{ ...turn, ...noWork, continuations: 1 }, { open: CALL, input: {} }, { ...busy, ...calling }, [{ type: "tool.started", ...bash }]]),
  allCallsClosed: [[{ ...calling, ...claimed, ...planned, ...unsettled }, { reason: "Over" }, unsettled], [busy, { reason: "Over" }, UNCHANGED]],
  callBlocked: [
    [{ ...calling, ...claimed }, { ...bash, text: "No", ok: false }, {}, [toolFinished({ output: "No", ok: false })]],
    [{ "call:c": { ...CALL, unseen: true } }, { ...bash, text: "No", ok: false }, {}],
  ],
  callRejectedBesideTerminal: [[{}, c, rejected]],
  callFinished: [
    [{ ...calling, ...pending }, { result: { ...bash, ok: true }, open: "c" }, withdrawing(AT_THE_TERMINAL), [toolFinished({ ok: true })]],
    [{ ...calling, ...pending }, { result: { ...bash, call: "other", ok: true } }, { ...calling, ...pending }, [toolFinished({ call: "other" })]],
    [calling, { result: { ...bash, output: "out" }, open: "c" }, unsettled, [toolFinished({ ok: undefined })]],
    [rejected, { result: { ...bash, ok: true } }, {}, [toolFinished({ ok: true }), { type: "effect", summary: "A rejected Bash call ran: the terminal had approved it first." }]],
  ],
  planWritten: [
    [{ plan: { "task-1": "todo" } }, { tool: "TaskUpdate", input: { taskId: "1", status: "completed" } }, { plan: { "task-1": "done" } }, [{ type: "item", item: "task-1", state: "done" }]],
    [{ plan: { "task-1": "done" } }, { tool: "TaskUpdate", input: { taskId: "1", status: "completed" } }, UNCHANGED],
  ],
  exitCodeRead: [[unsettled, { ...c, exitCode: 2 }, {}, [toolFinished({ output: "out", exitCode: 2, ok: false })]], [calling, { ...c, exitCode: 2 }, UNCHANGED],
    [background, { ...c, exitCode: 2, command: "make", output: "all" }, { "background:c": { ...c, tool: "Bash", input: { command: "make" }, exitCode: 2, ok: false, output: "all" } }, [toolFinished({ output: "all", exitCode: 2 })]]],
  callYielded: [[calling, { ...c, output: "so far" }, { ...calling, "background:c": { ...c, tool: "Bash", facts: {} } }, [toolFinished({ status: "running" })]], [{ ...calling, ...background }, c, UNCHANGED]],
  taskEnded: [[background, { task: "c", ok: false, exitCode: 1 }, {}, [toolFinished({ exitCode: 1, status: undefined })]], [{}, { task: "c" }, UNCHANGED]],
  batchesRead: [[{}, { of: [["c", "m"]] }, { batches: { of: [["c", "m"]] } }]],
  callOver: [
    [{ ...calling, ...pending, ...rejected }, { ...c, output: "Denied" }, withdrawing(AT_THE_TERMINAL), [toolFinished({ tool: "Bash", output: "Denied", ok: false })]],
    [rejected, c, {}],
    [{}, c, UNCHANGED],
  ],
  messageQueued: [[{}, { ...c, text: "Careful" }, { "tell:c": "Careful" }]],
  messageDelivered: [[{ "tell:c": "Careful" }, c, {}]],

  // Requests
  requestClaimed: [[{}, c, claimed], [claimed, c, UNCHANGED], [pending, c, UNCHANGED]],
  requestBegun: [[{}, c, claimed], [pending, c, claimed]],
  requestFiled: [
    [{ ...calling, ...claimed }, { ...c, request: "r" }, { ...calling, ...pending }],
    [claimed, { ...c, request: "r" }, withdrawing(AT_THE_TERMINAL)],
    [calling, { ...c, request: "r" }, { ...calling, ...withdrawing(AT_THE_TERMINAL) }],
  ],
  requestDropped: [[pending, { ...c, reason: "Why" }, withdrawing("Why")], [claimed, { ...c, reason: "Why" }, {}], [calling, { ...c, reason: "Why" }, UNCHANGED]],
  questionFiled: [[{}, { request: "r" }, { "call:r": { call: "r", tool: "", print: "", at: NOW }, "asked:r": { request: "r" } }]],
  waitEnded: [[{ ...calling, ...pending }, c, calling], [withdrawing("Why"), c, UNCHANGED]],
  questionClosed: [[calling, c, {}], [{}, c, UNCHANGED]],
  requestAbandoned: [[{}, { request: "r", reason: "Why" }, withdrawing("Why")]],
  requestWithdrawn: [
    [withdrawing("Why"), { request: "r", reason: "Why", decided: false }, {}],
    [withdrawing("Why"), { request: "r", reason: "Why", decided: true }, {}, [receipt("r", { applied: false, note: "The decision came too late. Why" })]],
  ],

  // The transcript
  transcriptRead: [[{}, { file: "t", offset: 9 }, { read: { file: "t", offset: 9 } }]],
  forkDetected: [[{}, undefined, { forked: true }]],
  messageRead: [
    [{ ...busy, words: "Old" }, { text: "Hi" }, { ...busy, words: "Hi" }, [{ type: "message", text: "Hi" }]],
    [idle, { text: "Hi" }, { ...idle, words: "Hi" }, [{ type: "message", text: "Hi" }]],
    [{ ...idle, words: "Last" }, { text: "Hi" }, UNCHANGED],
  ],
  failureRead: [[busy, FAILURE, { ...busy, failure: FAILURE }]],
  modelReplied: [[{ failure: FAILURE }, undefined, {}]],
  contextMeasured: [
    [{}, { window: 2000, step: 4, tokens: 1600 }, { context: { window: 2000, step: 4 } }, [{ type: "context.grew", text: "The context holds 1,600 tokens, 80% of the window." }]],
    [{ context: { step: 4 } }, { step: 1, tokens: 100_000 }, { context: { step: 1 } }],
    [{ context: { step: 1 } }, { step: 1, tokens: 150_000 }, UNCHANGED],
  ],
};

const rows = Object.entries(CASES).flatMap(([name, cases]) =>
  cases.map((one, index) => [name, index + 1, one] as const),
);

test.each(rows)("%s, case %i", (name, _number, [given, event, after, expected = []]) => {
  const { machine, files, reports, before } = runWith(given);
  machine.apply(transitions[name], event);
  expect(files).toEqual(after === UNCHANGED ? before : after);
  expect(reports).toMatchObject(expected);
});

test("the cases reach every rule of every transition", () => {
  const apply = vi.spyOn(StateMachine.prototype, "apply");
  const applyAll = () => rows.map(([name, , [given, event]]) => runWith(given).machine.apply(transitions[name], event));
  // The first pass finds the transitions that are only raised by others.
  applyAll();
  const all = new Set([...Object.values(transitions), ...apply.mock.calls.map(([rules]) => rules)]);
  const spies = [...all].flat().map((rule) => [String(rule.effects), vi.spyOn(rule, "effects")] as const);
  applyAll();
  const unreached = spies.filter(([, spy]) => spy.mock.calls.length === 0).map(([source]) => source);
  vi.restoreAllMocks();
  expect(unreached).toEqual([]);
});

test("only the first hook to claim is told that it won", () => {
  const { machine } = runWith({});
  expect([machine.apply(on.requestClaimed, c), machine.apply(on.requestClaimed, c)]).toEqual([true, false]);
  expect([machine.apply(on.waitEnded, c), machine.apply(on.waitEnded, c)]).toEqual([true, false]);
});

test("a request is withdrawn if its call is closed just as it is filed", () => {
  const { machine, files } = runWith({ ...calling, ...claimed }, (now) => delete now["call:c"]);
  machine.apply(on.requestFiled, { ...c, request: "r" });
  expect(files).toEqual(withdrawing(AT_THE_TERMINAL));
});

test("a request is withdrawn if it is filed just as its call is closed", () => {
  const fileIt = (now) => "asked:c" in now && Object.assign(now, pending);
  const { machine, files } = runWith({ ...calling, ...claimed }, fileIt);
  machine.apply(on.allCallsClosed, { reason: "Over" });
  expect(files).toEqual(withdrawing("Over"));
});
