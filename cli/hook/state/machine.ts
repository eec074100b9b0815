// Every state of a run as the hook knows it, and every transition. Nothing else writes a run's files.
//
// A state is a test of the files (files.ts). A transition is a list of rules, of which engine.ts applies the first that
// fits. The hooks of one session are concurrent processes with no lock: each effect is atomic, and their order matters.
import type {
  EndedTask,
  Failure,
  FinishedCall,
  Prompt,
  ToolCall,
  ToolResult,
} from "@/lib/harnesses/shared/hooks/adapter";
import type { StatedReason } from "@/lib/harnesses/shared/hooks/commands";
import { planChanges } from "@/lib/harnesses/shared/plan";
import { BRIEF_RETRY_MS, resetOf } from "@/lib/harnesses/shared/usage-limit/next-try";
import type { CallStatus } from "@/lib/protocol/events";
import { AT_THE_TERMINAL } from "@/lib/protocol/withdrawal";
import { tail } from "@/lib/text/format";
import { claim, type Run, raise, remove, report, set, transition } from "./engine";
import type { OpenCall, RunFiles } from "./files";
import { resultEvents } from "./result-events";

type OfCall = { call: string };
type Control = RunFiles["control"];

// States

/** closed → open → closed, or orphaned if the harness dies. */
export const SESSION = {
  /** No harness has the conversation open, or none has done anything in it yet. */
  closed: (run: Run) => !run.get("harness"),
  open: (run: Run) => isHarnessAlive(run) === true,
  /** The harness's process ended without closing the session. */
  orphaned: (run: Run) => isHarnessAlive(run) === false,
};

/** none → busy → idle, interrupted or finished. A prompt or a tool call makes any of them busy. */
export const TURN = {
  none: (run: Run) => !run.get("phase"),
  busy: (run: Run) => run.get("phase")?.is === "busy",
  /** The turn ended, and the run waits for another. */
  idle: (run: Run) => run.get("phase")?.is === "idle",
  /** A person cut the turn short at the terminal. */
  interrupted: (run: Run) => run.get("phase")?.is === "interrupted",
  /** The run has its outcome. */
  finished: (run: Run) => run.get("phase")?.is === "finished",
};

/** What a person has ordered. A run in neither state is free to work. */
export const CONTROL = {
  /** By the directives' own dates, so that it does not matter which hook saw which. */
  paused: (run: Run) =>
    run
      .all("control")
      .toSorted((a, b) => a.createdAt.localeCompare(b.createdAt))
      .at(-1)?.kind === "pause",
  stopped: (run: Run) => run.all("control").some(({ kind }) => kind === "stop"),
};

/** [planned →] open → closed, which leaves no file unless the call is unsettled or rejected. These can overlap. */
export const CALL = {
  /** The transcript has named it, and no hook without an id has taken that name. */
  planned: (run: Run, { call }: OfCall) => !!run.get("planned", call),
  open: (run: Run, { call }: OfCall) => !!run.get("call", call),
  /** Its result was reported, and the transcript has yet to give its exit code. */
  unsettled: (run: Run, { call }: OfCall) => !!run.get("unsettled", call),
  /** It was reported as running, and its result comes later. */
  background: (run: Run, { call }: OfCall) => !!run.get("background", call),
  /** Rejected in Loopwatch while the terminal's prompt was up too, so it may have been approved there. */
  rejected: (run: Run, { call }: OfCall) => !!run.get("refused", call),
};

/** claimed → pending → gone once it is decided, or withdrawing → gone. */
export const REQUEST = {
  /** A hook is about to ask about the call. */
  claimed: (run: Run, { call }: OfCall) => !!run.get("asked", call) && !run.get("asked", call)?.request,
  pending: (run: Run, { call }: OfCall) => !!run.get("asked", call)?.request,
  /** No longer needed, and the server has yet to be told. */
  withdrawing: (run: Run, { request }: { request: string }) => !!run.get("stale", request),
};

/** The repository's checks: due until they have run, and then failing until the agent or a person is told. */
export const CHECKS = {
  /** The latest snapshot needs them. A repair may change no file, as when it installs packages. */
  due(run: Run) {
    const [snapshot, checked] = [run.get("snapshot"), run.get("checked")];
    if (!snapshot?.hasChecks) return false;
    if (!checked) return snapshot.hasChanges;
    return checked.tree !== snapshot.tree || checked.status === "broken" || checked.status === "sent_back";
  },
  failing: (run: Run) =>
    run.get("checked")?.status === "failed" && run.get("checked")?.tree === run.get("snapshot")?.tree,
};

function isHarnessAlive(run: Run): boolean | undefined {
  const harness = run.get("harness");
  return harness && run.isAlive(harness.pid);
}

// Requests

/** Of two hooks that ask about identical calls, only one wins each call. */
export const requestClaimed = transition<OfCall>({ effects: ({ call }) => [claim("asked", {}, call)] });

/** The call is asked about anew, whatever was asked before. */
export const requestBegun = transition<OfCall>({ effects: ({ call }) => [set("asked", {}, call)] });

export const requestAbandoned = transition<RunFiles["stale"]>({
  effects: ({ request, reason }) => [set("stale", { request, reason }, request)],
});

/** The call needs no answer any more. A hook that waits for one sees `asked` go, and gives up. */
export const requestDropped = transition<OfCall & { reason: string }>({
  from: [REQUEST.claimed, REQUEST.pending],
  effects: ({ call, reason }, run) => {
    const request = run.get("asked", call)?.request;
    return [remove("asked", call), !!request && raise(requestAbandoned, { request, reason })];
  },
});

const droppedIfCallClosed = transition<OfCall>({
  except: [CALL.open],
  effects: ({ call }) => [raise(requestDropped, { call, reason: AT_THE_TERMINAL })],
});

/** This writes `asked` and then reads `call`, and `callClosed` does the reverse, so in a race one of them drops it. */
export const requestFiled = transition<OfCall & { request: string; terminalOnly?: true }>(
  {
    from: [REQUEST.claimed, REQUEST.pending],
    effects: ({ call, request, terminalOnly }) => [
      set("asked", { request, terminalOnly }, call),
      raise(droppedIfCallClosed, { call }),
    ],
  },
  // The terminal answered while the server was filing it.
  {
    effects: ({ call, request }) => [
      set("asked", { request }, call),
      raise(requestDropped, { call, reason: AT_THE_TERMINAL }),
    ],
  },
);

/** A question at the end of a turn is kept as a call, so that the next prompt withdraws it even if its hook is killed. */
export const questionFiled = transition<{ request: string }>({
  effects: ({ request }, run) => [
    set("call", { call: request, tool: "", print: "", at: run.now() }, request),
    set("asked", { request }, request),
  ],
});

/** The hook that asked has stopped waiting. No rule fits if another hook has dropped the request. */
export const waitEnded = transition<OfCall>({
  from: [REQUEST.claimed, REQUEST.pending],
  effects: ({ call }) => [remove("asked", call)],
});

export const questionClosed = transition<OfCall>({ from: [CALL.open], effects: ({ call }) => [remove("call", call)] });

/** The server has answered the withdrawal. `decided`: a person's decision reached it first. */
export const requestWithdrawn = transition<RunFiles["stale"] & { decided: boolean }>({
  effects: ({ request, reason, decided }) => [
    remove("stale", request),
    decided && report({ type: "receipt", of: request, applied: false, note: `The decision came too late. ${reason}` }),
  ],
});

// Tool calls

export function batchOf(call: string | undefined, run: Pick<Run, "get">): { batch?: string } {
  const batch = run.get("batches")?.of.findLast(([one]) => one === call)?.[1];
  return batch ? { batch } : {};
}

export const batchesRead = transition<RunFiles["batches"]>({ effects: (batches) => [set("batches", batches)] });

export const callPlanned = transition<RunFiles["planned"]>({
  except: [CALL.open],
  effects: ({ call, print }) => [set("planned", { call, print }, call)],
});

export const plannedIdTaken = transition<OfCall>({
  from: [CALL.planned],
  effects: ({ call }) => [remove("planned", call)],
});

export const callOpened = transition<OpenCall>({ effects: (open) => [set("call", open, open.call)] });

/** The files may change from here on, so checks that still run would judge no one tree. */
const workBegun = transition({
  effects: () => [set("phase", { is: "busy" }), remove("snapshotted"), remove("checking")],
});

const turnBusy = transition({ except: [TURN.busy], effects: () => [raise(workBegun)] });

export const callStarted = transition<{ open: OpenCall; input: unknown }>({
  effects: ({ open, input }) => [
    raise(callOpened, open),
    raise(turnBusy),
    remove("reason"),
    remove("continuations"),
    report({ type: "tool.started", call: open.call, tool: open.tool, input, ...open.facts }),
  ],
});

const callClosed = transition<OfCall & { reason: string }>({
  effects: ({ call, reason }) => [remove("call", call), raise(requestDropped, { call, reason })],
});

/** A dialog is kept as a call, which no result will close. */
export const dialogClosed = transition<OfCall>({
  effects: ({ call }) => [raise(callClosed, { call, reason: AT_THE_TERMINAL })],
});

export const allCallsClosed = transition<{ reason: string }>({
  effects: ({ reason }, run) => [
    ...run.all("call").map(({ call }) => raise(callClosed, { call, reason })),
    ...run.all("planned").map(({ call }) => remove("planned", call)),
  ],
});

/** What is known of an open call, for one that ends with no hook of its own. */
function finishOf(call: string, run: Run) {
  const open = run.get("call", call);
  return { type: "tool.finished", call, tool: open?.tool ?? "", ...open?.facts, ...batchOf(call, run) } as const;
}

/** Loopwatch kept the call from running, so the harness will report no result. `ok`: the text answers a question. */
export const callBlocked = transition<ToolCall & OfCall & { text: string; ok: boolean }>({
  effects: ({ call, tool, input, text, ok }, run) => [
    !run.get("call", call)?.unseen &&
      report({ ...finishOf(call, run), tool, input, output: text, ok, status: ok ? undefined : "declined" }),
    raise(callClosed, { call, reason: text }),
  ],
});

export const callRejectedBesideTerminal = transition<OfCall>({ effects: ({ call }) => [set("refused", true, call)] });

const rejectedCallRan = transition<OfCall & { tool: string }>({
  from: [CALL.rejected],
  effects: ({ call, tool }) => [
    remove("refused", call),
    report({ type: "effect", summary: `A rejected ${tool} call ran: the terminal had approved it first.` }),
  ],
});

/** `open` is the open call that this result was matched to, whose id may be one that the hook made up. */
export const callFinished = transition<{ result: FinishedCall; open?: string }>({
  effects: ({ result, open }) => {
    const { call, tool, ok, output, status, task } = result;
    const unsettled = ok === undefined &&
      !status &&
      typeof output === "string" && { ...result, output: tail(output, 200_000) };
    return [
      ...resultEvents(result).map(report),
      !!call && unsettled && set("unsettled", unsettled, call),
      !!task && set("background", { ...result, output: undefined }, task),
      !!call && remove("background", call),
      open !== undefined && raise(callClosed, { call: open, reason: AT_THE_TERMINAL }),
      !!call && raise(rejectedCallRan, { call, tool }),
    ];
  },
});

/** A call of the harness's to-do tool has ended. */
export const planWritten = transition<ToolCall & ToolResult>({
  effects: (call, run) => {
    const { events, plan } = planChanges(call, run.get("plan"));
    return events.length > 0 ? [set("plan", plan), ...events.map(report)] : [];
  },
});

/** The call stays open, since its hook comes if the agent waits for the command. */
export const callYielded = transition<OfCall & { output: unknown }>({
  from: [CALL.open],
  except: [CALL.background],
  effects: ({ call, output }, run) => {
    const { type, tool, call: _, ...facts } = finishOf(call, run);
    return [
      set("background", { call, tool, input: undefined, facts }, call),
      report({ type, call, tool, ...facts, output, status: "running" }),
      raise(requestDropped, { call, reason: AT_THE_TERMINAL }),
    ];
  },
});

/** The server counts a call's last result, so this one replaces `running`. */
export const taskEnded = transition<EndedTask>({
  when: ({ task }, run) => run.get("background", task),
  effects: ({ task, ok, exitCode, status, output }, run) => {
    const started = run.get("background", task);
    const events = started ? resultEvents({ ...started, ok, exitCode, status, output, durationMs: undefined }) : [];
    return [remove("background", task), ...events.map(report)];
  },
});

export const exitCodeRead = transition<OfCall & { exitCode: number; command?: string; output?: string }>(
  {
    from: [CALL.unsettled],
    effects: ({ call, exitCode, output }, run) => {
      const result = run.get("unsettled", call);
      const ended = result && { ...result, exitCode, ok: exitCode === 0, output: output ?? result.output };
      return [remove("unsettled", call), ...(ended ? resultEvents(ended) : []).map(report)];
    },
  },
  {
    from: [CALL.background],
    effects: ({ call, exitCode, command, output }, run) => {
      const started = run.get("background", call);
      if (!started) return [];
      const input = command ? { command } : undefined;
      const ended = {
        ...started,
        status: undefined,
        input,
        exitCode,
        ok: exitCode === 0,
        output: output && tail(output, 200_000),
      };
      return [set("background", ended, call), ...resultEvents(ended).map(report)];
    },
  },
);

const INTERRUPTED = "Interrupted at the terminal.";

/** The harness is done with the call. One that is still open had no result, so it did not run. */
export const callOver = transition<OfCall & { output: unknown; status?: CallStatus; interrupted?: boolean }>(
  {
    from: [CALL.open],
    effects: ({ call, output, status, interrupted }, run) => [
      remove("refused", call),
      report({ ...finishOf(call, run), output, ok: false, status }),
      raise(callClosed, { call, reason: interrupted ? INTERRUPTED : AT_THE_TERMINAL }),
    ],
  },
  { from: [CALL.rejected], effects: ({ call }) => [remove("refused", call)] },
);

/** An approval has no room for a message, so the message waits for the call's result. */
export const messageQueued = transition<OfCall & { text: string }>({
  effects: ({ call, text }) => [set("tell", text, call)],
});

export const messageDelivered = transition<OfCall>({ effects: ({ call }) => [remove("tell", call)] });

// The run's end, and directives

const runFinished = transition<RunFiles["ending"]>({
  effects: ({ outcome, summary }, run) => [
    set("phase", { is: "finished" }),
    set("ending", { outcome, summary }),
    // The server ends a pause with the run. A stop stays, since the agent may still try a tool.
    ...run.all("control").map(({ id, kind }) => kind !== "stop" && remove("control", id)),
    report({ type: "run.finished", outcome, summary }),
  ],
});

const controlFile = ({ id, kind, by, createdAt }: Control): Control => ({ id, kind, by, createdAt });
const removeControls = (run: Run) => run.all("control").map(({ id }) => remove("control", id));

/** A full disk still allows deleting, and the next hook of a closed session asks the server for the control. */
const closedIfUnsaved = transition({ when: (_, run) => !run.isSaved, effects: () => [remove("harness")] });

/** A pause, resume or stop. The server repeats it until its receipt, so several hooks may get the same one. */
export const controlReceived = transition<{ directive: Control; stopNote?: string }>({
  effects: ({ directive, stopNote }, run) => {
    const { id, kind, by } = directive;
    const cancel = kind === "stop" && raise(runFinished, { outcome: "cancelled", summary: `Stopped by ${by}.` });
    return [
      // Also for one that is known, since the hook that stored it may have been killed before its receipt.
      report({ type: "receipt", id: `receipt-${id}`, of: id, note: kind === "stop" ? stopNote : undefined }),
      !run.get("lifted", id) && claim("control", controlFile(directive), id, cancel),
      raise(closedIfUnsaved),
    ];
  },
});

/** The server was asked which control the run is under, since its file may have been lost. */
export const controlRestored = transition<Control>({
  effects: (directive) => [set("control", controlFile(directive), directive.id), raise(closedIfUnsaved)],
});

/** A run that a reviewer has closed can be sent no resume, so its pause would never end. */
export const closedByReviewer = transition({ except: [CONTROL.stopped], effects: (_, run) => removeControls(run) });

/** A stop ends a turn, not the person's right to begin another. The server repeats it while its receipt is in a backlog. */
const stopLifted = transition({
  from: [CONTROL.stopped],
  effects: (_, run) => [
    ...run.all("control").map(({ id, kind }) => kind === "stop" && set("lifted", true, id)),
    ...removeControls(run),
  ],
});

/** Only the hook that wins passes the steer on. */
export const steerClaimed = transition<{ id: string }>({ effects: ({ id }) => [claim("steered", true, id)] });

/** It could not be passed on, and stays queued for a later hook. */
export const steerReleased = transition<{ id: string }>({ effects: ({ id }) => [remove("steered", id)] });

// The work

export const worktreeEntered = transition<RunFiles["worktree"]>({
  effects: ({ root }) => [set("worktree", { root }, root)],
});

export const snapshotTaken = transition<RunFiles["snapshot"]>({ effects: (snapshot) => [set("snapshot", snapshot)] });

/** With no snapshot of the tree as it is now, there is nothing that a verdict could belong to. */
export const snapshotSkipped = transition({
  when: (_, run) => run.get("snapshot"),
  effects: (_, run) => {
    const snapshot = run.get("snapshot");
    return [snapshot && set("snapshot", { ...snapshot, hasChecks: false })];
  },
});

/** Of the processes that see a turn end, only one wins. */
export const lastSnapshotClaimed = transition({ effects: () => [claim("snapshotted", true, "")] });

export const checksStarted = transition<RunFiles["checking"]>({ effects: (checking) => [set("checking", checking)] });

/** The turn no longer waits for them, so a person may edit files while they run. */
export const checksLeftRunning = transition({
  when: (_, run) => run.get("checking")?.unattended,
  effects: (_, run) => [set("checking", { id: run.get("checking")?.id ?? "", unattended: false })],
});

/** `checked` is absent if they gave no verdict. */
export const checksEnded = transition<{ id: string; checked?: RunFiles["checked"] }>({
  when: ({ id }, run) => run.get("checking")?.id === id,
  effects: ({ checked }) => [
    checked && set("checked", checked),
    checked?.status === "passed" && remove("checkRetries"),
    remove("checking"),
  ],
});

export const failuresPassedOn = transition<{ status: "sent_back" | "asked" }>({
  from: [CHECKS.failing],
  effects: ({ status }, run) => {
    const checked = run.get("checked");
    return [
      checked && set("checked", { ...checked, status }),
      status === "sent_back" && set("checkRetries", (run.get("checkRetries") ?? 0) + 1),
    ];
  },
});

// The turn

const turnStarted = transition({
  effects: () => [
    raise(allCallsClosed, { reason: AT_THE_TERMINAL }),
    raise(workBegun),
    remove("reason"),
    remove("failure"),
    remove("words"),
  ],
});

/** Only the next prompt can be the echo of an injected text. */
export const promptSeen = transition({ effects: () => [remove("injected")] });

export const personPrompted = transition<{ text: string; title: string }>({
  effects: ({ text, title }) => [
    raise(turnStarted),
    raise(stopLifted),
    remove("sentBackAt"),
    remove("checkRetries"),
    remove("continuations"),
    // With a fixed id only the first prompt counts, also when the conversation is resumed.
    text.trim() !== "" && report({ type: "run.started", id: "first-prompt", title, goal: text }),
    report({ type: "message", role: "user", text }),
  ],
});

/** The harness began the turn itself, or passed back what Loopwatch injected. */
export const harnessPrompted = transition({ effects: () => [raise(turnStarted), report({ type: "run.started" })] });

/** The hook and the transcript both give the agent's last message, and it is reported once. */
export const agentSpoke = transition<{ text: string | undefined }>({
  when: ({ text }, run) => text && run.get("words") !== text.trim(),
  effects: ({ text = "" }) => [set("words", text.trim()), report({ type: "message", text })],
});

export const reasonStated = transition<StatedReason>({ effects: (reason) => [set("reason", reason)] });

/** The run is idle, but the hook keeps the harness from ending the turn until a person has reviewed it. */
export const turnHeldForReview = transition({
  effects: (_, run) => [
    report({ type: "run.idle", ...(run.get("reason") ?? { reason: "unexplained" }), review: true }),
    set("phase", { is: "idle" }),
  ],
});

/**
 * `ask` is a question for a person. The listener asks it if `canWake`, since only then can the answer be delivered.
 * `review`: nobody is at the terminal, and there is work to review.
 */
export const turnEnded = transition<{ ask?: Prompt; canWake: boolean; review?: boolean }>(
  {
    when: (_, run) => run.headless && (run.get("reason")?.reason ?? "no_work") === "no_work",
    effects: (_, run) => {
      const stated = run.get("reason");
      // An agent that merely exits has not said that it succeeded.
      const outcome = stated ? "succeeded" : "unknown";
      return [remove("continuations"), raise(runFinished, { outcome, summary: stated?.message ?? run.get("words") })];
    },
  },
  {
    effects: ({ ask, canWake, review }, run) => [
      remove("continuations"),
      report({
        type: "run.idle",
        ...(run.get("reason") ?? (ask ? { reason: "needs_person", message: ask.title } : { reason: "unexplained" })),
        ...(review && { review }),
        ...(run.headless && { exited: true }),
      }),
      set("phase", { is: "idle", ask: canWake ? ask : undefined }),
    ],
  },
);

/** The turn has ended and the work has not: a task or a schedule will begin the next. */
export const turnLeftToBackground = transition<{ message: string; until?: number; ask?: Prompt }>({
  effects: ({ message, until, ask }) => [
    remove("continuations"),
    report({ type: "run.idle", reason: "no_work", background: true, message, until }),
    set("phase", { is: "idle", ask, background: true }),
  ],
});

/** `isAll`: there are no others any more. */
export const promptsScheduled = transition<{ prints: string[]; isAll?: boolean }>({
  effects: ({ prints, isAll }, run) => [
    ...prints.map((print) => set("scheduled", print, print)),
    ...(isAll ? run.all("scheduled") : []).map((print) => !prints.includes(print) && remove("scheduled", print)),
  ],
});

/** Stored before the harness gets the text, since its prompt hook may run at once. */
export const textInjected = transition<{ text: string }>({ effects: ({ text }) => [set("injected", text)] });

/** The agent has been given `text` in place of a prompt, and works on. */
export const turnResumed = transition<{ text: string }>({
  effects: ({ text }) => [set("injected", text), raise(workBegun), remove("reason"), remove("words")],
});

/** The hook at the turn's end resumed it, which a harness allows only so many times in a row. */
export const turnContinued = transition<{ text: string }>({
  effects: ({ text }, run) => [raise(turnResumed, { text }), set("continuations", (run.get("continuations") ?? 0) + 1)],
});

/** `ids` are the request or the steers that the reply came from. */
export const replyDelivered = transition<{ text: string; ids: string[] }>({
  effects: ({ text, ids }) => [
    remove("sentBackAt"),
    remove("checkRetries"),
    ...ids.map((of) => report({ type: "receipt", of })),
    report({ type: "message", role: "user", text }),
  ],
});

export const sendBackChosen = transition<{ toolCalls: number }>({
  effects: ({ toolCalls }) => [set("sentBackAt", toolCalls)],
});

const callsCancelled = transition({
  effects: (_, run) => [
    ...run
      .all("call")
      .filter((open) => open.tool && !open.unseen && !CALL.background(run, open))
      .map(({ call }) => report({ ...finishOf(call, run), ok: false, status: "cancelled" })),
    raise(allCallsClosed, { reason: INTERRUPTED }),
  ],
});

export const turnInterrupted = transition(
  {
    when: (_, run) => run.subagent,
    effects: () => [raise(callsCancelled), raise(runFinished, { outcome: "cancelled", summary: INTERRUPTED })],
  },
  {
    effects: () => [
      raise(callsCancelled),
      set("phase", { is: "interrupted" }),
      report({ type: "run.idle", reason: "needs_person", message: INTERRUPTED }),
    ],
  },
);

type ApiFailure = Failure & { retryAt?: number };

const failureText = ({ message, rateLimited }: Failure) =>
  `${rateLimited ? "The model's API is rate limiting" : "The model's API failed"}: ${message}`;
const reportFailure = (failure: Failure) =>
  report({ type: "api.failed", text: failureText(failure), rateLimited: failure.rateLimited });
const reportOutage = (failure: ApiFailure, more: { until?: number; exited?: true } = {}) =>
  report({
    type: "run.idle",
    reason: failure.rateLimited ? "rate_limited" : "resource_down",
    message: failure.rateLimited ? failure.message : failureText(failure),
    until: failure.retryAt,
    ...more,
  });
const resetTime = (failure: Failure, run: Run) =>
  failure.rateLimited ? (run.get("failure")?.resetsAt ?? resetOf(failure, run.now())) : undefined;
/** Nobody can type another prompt into a headless run or a subagent. */
const hasNoTerminal = (run: Run) => run.headless || run.subagent;

export const apiFailed = transition<ApiFailure>(
  {
    when: ({ retryAt }, run) => retryAt && retryAt - run.now() < BRIEF_RETRY_MS,
    effects: (event) => [reportFailure(event)],
  },
  { when: ({ retryAt }) => retryAt, effects: (event) => [reportFailure(event), reportOutage(event)] },
  // The loop waits for the reset, and then starts another conversation.
  {
    when: ({ rateLimited }, run) => rateLimited && run.inLoop && run.headless,
    effects: (event) => [
      reportFailure(event),
      raise(runFinished, { outcome: "cancelled", summary: failureText(event) }),
    ],
  },
  // Its work is unfinished and not at fault, and `loopwatch resume` can continue it.
  {
    when: (event, run) => run.headless && !run.subagent && resetTime(event, run),
    effects: (event, run) => [
      reportFailure(event),
      reportOutage(event, { until: resetTime(event, run), exited: true }),
      set("phase", { is: "idle" }),
    ],
  },
  {
    when: (_, run) => hasNoTerminal(run),
    effects: (event) => [reportFailure(event), raise(runFinished, { outcome: "failed", summary: failureText(event) })],
  },
  {
    effects: (event, run) => [
      reportFailure(event),
      reportOutage(event, { until: resetTime(event, run) }),
      set("phase", { is: "idle", limit: event.rateLimited ? event : undefined }),
    ],
  },
);

export const limitWaitedOut = transition({
  effects: (_, run) => [set("limitWaits", (run.get("limitWaits") ?? 0) + 1)],
});

/** The limit has reset with someone at the terminal, who may not want the turn to go on. */
export const limitLeftToPerson = transition({
  effects: () => [
    set("phase", { is: "idle" }),
    report({
      type: "run.idle",
      reason: "needs_person",
      message: "It can try again after its usage limit. Shall it go on?",
    }),
  ],
});

export const compacted = transition<{ trigger?: string }>({
  // An old conversation that was only opened and compacted is no run yet.
  when: (_, run) => run.subagent || !TURN.none(run),
  effects: ({ trigger }, run) => {
    const ending = TURN.finished(run) && run.get("ending");
    return [
      report({ type: "context.compacted", trigger, text: "The conversation was compacted." }),
      // That event reopens a finished run, and no turn follows to end it again.
      ending && raise(runFinished, ending),
    ];
  },
});

export const listenerStarted = transition<{ pid: number }>({ effects: ({ pid }) => [set("listener", pid)] });

export const watcherStarted = transition<{ pid: number }>({ effects: ({ pid }) => [set("watcher", pid)] });

// The session

/** A harness has loaded the conversation. The session opens at its first prompt: until then there is nothing to show. */
export const conversationLoaded = transition({ effects: () => [remove("harness")] });

export const sessionOpened = transition<RunFiles["harness"]>({
  from: [SESSION.closed, SESSION.orphaned],
  effects: (harness) => [set("harness", harness)],
});

export const conversationSaved = transition<RunFiles["conversation"]>({
  effects: (conversation) => [set("conversation", conversation)],
});

/** `loopwatch resume` is about to start the harness. Its prompt is a person's, even if it begins as an injected text did. */
export const resumeStarted = transition<RunFiles["resuming"]>({
  effects: (resuming) => [remove("injected"), claim("resuming", resuming, "")],
});

/** The harness has taken the prompt of `loopwatch resume`, and with it the steer. */
export const resumePrompted = transition({
  when: (_, run) => {
    const resuming = run.get("resuming");
    return resuming?.steer && run.isAlive(resuming.pid);
  },
  effects: (_, run) => {
    const { pid = 0, steer = "" } = run.get("resuming") ?? {};
    return [set("resuming", { pid }), claim("steered", true, steer, report({ type: "receipt", of: steer }))];
  },
});

export const resumeEnded = transition({ effects: () => [remove("resuming")] });

const CLOSED_MID_TURN = {
  outcome: "cancelled",
  summary: "The conversation was closed in the middle of a turn.",
} as const;

const finishedWithSession = transition<{ label: string }>(
  // It exited without waiting for its background work, so its last turn was the end.
  {
    when: (_, run) => run.headless && run.get("phase")?.background,
    effects: () => [raise(turnEnded, { canWake: false })],
  },
  // An idle headless run has said why it stopped, and stays on the Now screen with that reason.
  { from: [TURN.idle], when: (_, run) => run.headless, effects: () => [] },
  {
    from: [TURN.idle],
    effects: (_, run) => {
      const outcome = run.get("reason")?.reason === "no_work" ? "succeeded" : "unknown";
      return [raise(runFinished, { outcome, summary: run.get("words") })];
    },
  },
  {
    from: [TURN.busy],
    when: (_, run) => run.get("failure"),
    effects: (_, run) => {
      const failure = run.get("failure");
      return [failure && raise(apiFailed, failure), !hasNoTerminal(run) && raise(runFinished, CLOSED_MID_TURN)];
    },
  },
  {
    from: [TURN.none, TURN.busy],
    when: (_, run) => run.headless,
    effects: ({ label }) => {
      const summary = `${label} exited in the middle of a turn: it was ended, or the model's API failed.`;
      return [raise(runFinished, { outcome: "failed", summary })];
    },
  },
  { except: [TURN.finished], effects: () => [raise(runFinished, CLOSED_MID_TURN)] },
);

/** `label` is the harness's name for people. */
export const sessionEnded = transition<{ label: string }>({
  effects: (event) => [
    raise(allCallsClosed, { reason: "The conversation has ended." }),
    remove("harness"),
    raise(finishedWithSession, event),
  ],
});

/** The harness's process ended, and no hook said so. */
export const harnessDied = transition({
  except: [TURN.finished],
  effects: () => [raise(runFinished, { outcome: "unknown", summary: "The agent's process ended without a word." })],
});

/** It died with nobody there to have closed it. Closing the session keeps the run open, so that it is found silent. */
export const harnessCrashed = transition<{ pid: number }>({
  when: ({ pid }, run) => run.get("harness")?.pid === pid,
  effects: () => [remove("harness")],
});

/** For the parent's run. `key` is the subagent's. */
export const subagentStarted = transition<{ key: string }>({ effects: ({ key }) => [set("child", key, key)] });

export const subagentEnded = transition({
  effects: (_, run) => [
    raise(allCallsClosed, { reason: "The subagent has ended." }),
    raise(runFinished, { outcome: "unknown", summary: run.get("words") }),
  ],
});

/** For a subagent's run. One that is paused stays open, since finishing would lift the pause. */
export const parentEnded = transition<{ summary: string }>({
  except: [TURN.finished, CONTROL.paused],
  effects: ({ summary }) => [raise(runFinished, { outcome: "cancelled", summary })],
});

// The transcript

export const transcriptRead = transition<RunFiles["read"]>({ effects: (position) => [set("read", position)] });

export const reviewerRead = transition<{ isAutomatic: boolean }>({
  effects: ({ isAutomatic }) => [isAutomatic ? set("reviewsItself", true) : remove("reviewsItself")],
});

export const forkDetected = transition({ effects: () => [set("forked", true)] });

/** The transcript lags, so it must not replace the last message that the hook at the turn's end was given. */
export const messageRead = transition<{ text: string | undefined }>({
  when: (_, run) => !(TURN.idle(run) && run.get("words")),
  effects: (event) => [raise(agentSpoke, event)],
});

export const failureRead = transition<Failure>({ effects: (failure) => [set("failure", failure)] });

export const modelReplied = transition({ effects: () => [remove("failure"), remove("limitWaits")] });

/** Each step up is reported once. A step down, as after a compaction, lets the later steps be reported again. */
export const contextMeasured = transition<RunFiles["context"] & { tokens: number }>({
  effects: ({ window, step, tokens }, run) => {
    const grew = step > (run.get("context")?.step ?? 0);
    if (!grew) return [set("context", { window, step })];
    const share = window ? `, ${Math.round((tokens / window) * 100)}% of the window` : "";
    const text = `The context holds ${tokens.toLocaleString("en-US")} tokens${share}.`;
    return [set("context", { window, step }), report({ type: "context.grew", tokens, window, text })];
  },
});
