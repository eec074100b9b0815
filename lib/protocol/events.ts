import { z } from "zod";
import { directive } from "./directives";
import { evidenceLink, name } from "./fields";

const text = z.string().optional();
const count = z.number().min(0).max(Number.MAX_SAFE_INTEGER).optional();

export const SOURCES = ["live", "otlp", "import"] as const;
export const IDLE_REASONS = ["no_work", "needs_person", "resource_down", "rate_limited", "unexplained"] as const;
export const OUTCOMES = ["succeeded", "failed", "gave_up", "cancelled", "unknown"] as const;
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
  failing: z.array(z.string()).optional(),
  /** Running no tests is expected of this check: it raises no finding, and verifies nothing by itself. */
  allowEmpty: z.boolean().optional(),
  command: text,
  exitCode: z.number().optional(),
  durationMs: count,
});
export type CheckResult = z.infer<typeof checkResult>;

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
    branch: text,
    commit: name.optional(),
    url: text,
    unattended: z.boolean().optional(),
    quietSeconds: z.number().positive().max(31_536_000).optional(),
    limits: runLimits.optional(),
    graph: z.object({ nodes: z.array(z.unknown()).optional(), edges: z.array(z.unknown()).optional() }).optional(),
  }),
  event("run.idle", { reason: z.enum(IDLE_REASONS), message: text, until: moment.optional() }),
  event("run.finished", { outcome: z.enum(OUTCOMES), summary: text }),
  event("iteration.started", { n: count }),
  event("node.started", { node: name, ok: z.boolean().optional() }),
  event("node.finished", { node: name, ok: z.boolean().optional() }),
  event("tool.started", { call: name, tool: name, input: z.unknown().optional() }),
  event("tool.finished", {
    tool: name,
    call: name.optional(),
    input: z.unknown().optional(),
    output: z.unknown().optional(),
    ok: z.boolean().optional(),
    exitCode: z.number().optional(),
    durationMs: count,
  }),
  event("message", { text: z.string(), role: z.enum(["agent", "user"]).optional() }),
  event("verdict", {
    ok: z.boolean(),
    failures: z.array(z.object({ name, output: text })).optional(),
    checks: z.array(checkResult).optional(),
    judge: name.optional(),
    commit: name.optional(),
    evidence: z.array(evidenceLink).optional(),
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
    costUsd: count,
  }),
  event("effect", { summary: z.string().min(1), url: text, commit: name.optional(), undo: text }),
  event("receipt", { of: name, applied: z.boolean().optional(), unsupported: z.boolean().optional(), note: text }),
  event("heartbeat", {}),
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
