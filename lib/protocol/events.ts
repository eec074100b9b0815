import { z } from "zod";
import { changeSet } from "./changes";
import { directive } from "./directives";
import { evidenceLink, name } from "./fields";

const text = z.string().optional();
const count = z.number().min(0).max(Number.MAX_SAFE_INTEGER).optional();

const evidence = z.array(evidenceLink).optional();

export const SOURCES = ["live", "otlp", "import"] as const;
export const IDLE_REASONS = ["no_work", "needs_person", "resource_down", "rate_limited", "unexplained"] as const;
export const OUTCOMES = ["succeeded", "failed", "gave_up", "cancelled", "unknown"] as const;
export const ITEM_STATES = ["todo", "doing", "done", "blocked", "dropped"] as const;
export const CALL_KINDS = ["read", "search", "edit", "run", "other"] as const;
export const CALL_STATUSES = ["cancelled", "declined", "running"] as const;
export type CallKind = (typeof CALL_KINDS)[number];
export type CallStatus = (typeof CALL_STATUSES)[number];
export type ItemState = (typeof ITEM_STATES)[number];
export type Source = (typeof SOURCES)[number];
export type IdleReason = (typeof IDLE_REASONS)[number];
export type Outcome = (typeof OUTCOMES)[number];

/** ISO 8601, or Unix seconds or milliseconds. */
const moment = z.union([z.string(), z.number()]);

/** The fields of every event, whatever its type. */
export const anyEvent = z.object({
  run: name,
  type: name,
  id: name.optional(),
  at: moment.optional(),
  seq: z.number().optional(),
  node: name.optional(),
  source: z.enum(SOURCES).optional(),
});

export const runLimits = z.object({ iterations: count, tokens: count, costUsd: count, minutes: count });
export type RunLimits = z.infer<typeof runLimits>;

export const checkResult = z.object({
  name,
  /** Absent: read from `failed` and `failing`, else from the verdict's own `ok`. */
  ok: z.boolean().optional(),
  output: text,
  passed: count,
  failed: count,
  skipped: count,
  /** How many of `passed` failed first, and passed on a retry. */
  flaky: count,
  failing: z.array(z.string()).optional(),
  /** Running no tests is expected of this check: it raises no finding, and verifies nothing by itself. */
  allowEmpty: z.boolean().optional(),
  command: text,
  exitCode: z.number().optional(),
  durationMs: count,
});
export type CheckResult = z.infer<typeof checkResult>;

/** Release 0.1.0 stored these fields unchecked, so programs may send values of their own. Those are ignored. */
const ifValid = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);

const startFacts = {
  kind: ifValid(z.enum(CALL_KINDS)),
  /** The file that it reads or edits. */
  path: ifValid(z.string().min(1).max(4096)),
  /** Shared by the calls of one model message. */
  batch: ifValid(name),
};

/** What a sender knows of a tool call. Loopwatch guesses only what is left out. */
export const callFacts = z.object({
  ...startFacts,
  /** Neither a pass nor a failure. After `running`, the result comes in another event with the same `call`. */
  status: ifValid(z.enum(CALL_STATUSES)),
});
export type CallFacts = z.infer<typeof callFacts>;

/** Where a run came from. A link that is not http or https is ignored. */
const origin = {
  jobUrl: ifValid(z.string()),
  commitUrl: ifValid(z.string()),
  pullRequestUrl: ifValid(z.string()),
  /** A name to show. It is the sender's word, and gives nobody the run. */
  startedBy: ifValid(z.string()),
};

const ciJob = z.object({ ...origin, repo: text, branch: text, commit: text });
export type CiJob = z.infer<typeof ciJob>;

const event = <T extends string, S extends z.ZodRawShape>(type: T, shape: S) =>
  anyEvent.extend({ type: z.literal(type) }).extend(shape);

export const knownEvent = z.discriminatedUnion("type", [
  event("run.started", {
    title: text,
    goal: text,
    task: text,
    harness: name.optional(),
    model: name.optional(),
    parent: name.optional(),
    host: name.optional(),
    repo: text,
    /** The root of its worktree. Screens show paths inside it as relative ones. */
    folder: text,
    branch: text,
    commit: name.optional(),
    url: text,
    ...origin,
    /** What the sender read from its CI service. Each counts only where no event gives the field of the same name. */
    ci: ifValid(ciJob),
    unattended: z.boolean().optional(),
    /** List it for review when it ends, even without a snapshot. */
    review: z.boolean().optional(),
    quietSeconds: z.number().positive().max(31_536_000).optional(),
    limits: runLimits.optional(),
    graph: z.object({ nodes: z.array(z.unknown()).optional(), edges: z.array(z.unknown()).optional() }).optional(),
  }),
  event("run.idle", {
    reason: z.enum(IDLE_REASONS),
    message: text,
    until: moment.optional(),
    /** Nobody is at the terminal, so this turn's changes are ready for review. */
    review: z.boolean().optional(),
    /** The agent's process ends with this turn, so nothing reaches it until it is started again. */
    exited: z.boolean().optional(),
    /** It waits to try again, and a `resume` makes it try at once. */
    retries: z.boolean().optional(),
    /** The work is not over: a task in the background or a schedule will wake the agent. */
    background: z.boolean().optional(),
  }),
  event("run.finished", { outcome: z.enum(OUTCOMES), summary: text }),
  event("iteration.started", { n: count }),
  event("node.started", { node: name, ok: z.boolean().optional() }),
  event("node.finished", { node: name, ok: z.boolean().optional() }),
  event("tool.started", { call: name, tool: name, input: z.unknown().optional(), ...startFacts }),
  event("tool.finished", {
    tool: name,
    call: name.optional(),
    input: z.unknown().optional(),
    output: z.unknown().optional(),
    ok: z.boolean().optional(),
    exitCode: z.number().optional(),
    durationMs: count,
    evidence,
    ...callFacts.shape,
  }),
  event("message", { text: z.string(), role: z.enum(["agent", "user"]).optional(), evidence }),
  event("snapshot", {
    /** An opaque id of the work's content, and the same at the run's start. `files` and `patch` are against `base`. */
    tree: name,
    base: name.optional(),
    commit: name.optional(),
    ...changeSet,
    /** The keys of other runs that have worked in this worktree meanwhile, whose changes may be among these. */
    sharedWith: z.array(name).optional(),
    /** The repository has no check, and this is the likely one. It is only ever shown. */
    suggestedCheck: z.object({ name, command: z.string().max(1000) }).optional(),
  }),
  /** The work could not be looked at. `reason` is a sentence. */
  event("snapshot.skipped", {
    reason: z.string().min(1),
    /** The latest snapshot is up to date, and some other work is not in it. */
    partial: z.boolean().optional(),
  }),
  /** Checks are running, and their verdict will follow. */
  event("checks.started", { tree: name.optional(), names: z.array(name).optional() }),
  /** They were cut short, and no verdict will follow. */
  event("checks.cancelled", {}),
  event("item", { item: name, state: z.enum(ITEM_STATES), title: text, note: text, evidence }),
  event("verdict", {
    ok: z.boolean(),
    failures: z.array(z.object({ name, output: text })).optional(),
    checks: z.array(checkResult).optional(),
    judge: name.optional(),
    commit: name.optional(),
    /** The snapshot that was judged. */
    tree: name.optional(),
    evidence,
    subject: name.optional(),
    level: text,
    /** A reviewer's note, which an export carries so that a wrong pass is not green again once imported. */
    markedWrong: text,
  }),
  event("metric", {
    name,
    value: z.number(),
    target: z.number().optional(),
    better: z.enum(["higher", "lower"]).optional(),
  }),
  event("usage", {
    call: name.optional(),
    model: name.optional(),
    inputTokens: count,
    outputTokens: count,
    cacheReadTokens: count,
    cacheWriteTokens: count,
    /** Those of `cacheWriteTokens` that are kept for an hour, at a higher price. */
    cacheWriteHourTokens: count,
    costUsd: count,
    /** When the call was made, if that was long before this event. */
    usedAt: moment.optional(),
  }),
  event("effect", { summary: z.string().min(1), url: text, commit: name.optional(), undo: text }),
  event("receipt", { of: name, applied: z.boolean().optional(), unsupported: z.boolean().optional(), note: text }),
  event("heartbeat", {
    /** Events have overtaken a backlog, to which the sender gives this rising number. */
    backlog: count,
    /** The backlog with this number, and any before it, has been sent. */
    backlogSent: count,
  }),
]);

export type AnyEvent = z.infer<typeof anyEvent>;
export type KnownEvent = z.infer<typeof knownEvent>;
export type EventOf<T extends KnownEvent["type"]> = Extract<KnownEvent, { type: T }>;

/** An event as the server keeps it: stamped, with unknown fields intact. */
export const storedEvent = anyEvent.extend({ id: name, at: z.string(), receivedAt: z.string() }).loose();
export type StoredEvent = z.infer<typeof storedEvent>;

export const ingestReply = z.object({
  accepted: z.number(),
  duplicates: z.number(),
  rejected: z.array(z.object({ index: z.number(), error: z.string() })),
  warnings: z.array(z.string()),
  runs: z.array(z.object({ key: z.string(), id: z.string(), url: z.string() })),
  directives: z.array(directive),
});
export type IngestReply = z.infer<typeof ingestReply>;
