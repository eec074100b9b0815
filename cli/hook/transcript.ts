import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { TranscriptEntry } from "@/lib/harnesses/shared/hooks/adapter";
import { isObject, type JsonObject, parseObject } from "@/lib/values/json";
import type { Hook } from "./hook";
import { fingerprint } from "./match-call";
import { digest } from "./state/file-store";
import type { RunFiles } from "./state/files";
import * as on from "./state/machine";
import { CONTROL, TURN } from "./state/machine";

/** A long conversation that is resumed is read over several hooks, so that none is slow. */
const CHUNK_BYTES = 8 * 1024 * 1024;
const UNKNOWN_WINDOW_STEP = 100_000;
/** More than a model asks for at once. */
const BATCHED_CALLS = 64;

const EARLIER_MS = 60_000;

const sizeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** A resumed conversation's earlier calls are reported now, but are no part of what is spent today. */
function dated(entry: TranscriptEntry, { timestamp }: JsonObject): TranscriptEntry {
  if (entry.kind !== "usage" || typeof timestamp !== "string") return entry;
  return Date.now() - Date.parse(timestamp) > EARLIER_MS
    ? { ...entry, usedAt: new Date(timestamp).toISOString() }
    : entry;
}

/** What a transcript has gained since `position`, and the position after that. */
export function entriesAfter({ adapter }: Hook, file: string, position: RunFiles["read"] | undefined) {
  const size = sizeOf(file);
  // Reading a rewritten file again is harmless, since usage has fixed ids.
  const offset = position?.file === file && position.offset <= size ? position.offset : 0;
  if (offset === size) return null;
  const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - offset));
  const handle = openSync(file, "r");
  const length = readSync(handle, chunk, 0, chunk.length, offset);
  closeSync(handle);
  // The last line may be half written. One that fills a whole chunk is stepped over.
  const end = chunk.subarray(0, length).lastIndexOf("\n") + 1 || (length === CHUNK_BYTES ? length : 0);
  const rows = chunk.toString("utf8", 0, end).split("\n").filter(Boolean).map(parseObject);
  const entries = rows.filter(isObject).flatMap((row) => adapter.parseRecord(row).map((entry) => dated(entry, row)));
  return { entries, position: { file, offset: offset + end } };
}

function newEntries(hook: Hook): TranscriptEntry[] {
  const { adapter, context, state } = hook;
  if (typeof context.records !== "string") return (context.records ?? []).filter(isObject).flatMap(adapter.parseRecord);
  const read = entriesAfter(hook, context.records, state.files.get("read"));
  if (read) state.apply(on.transcriptRead, read.position);
  return read?.entries ?? [];
}

/** A fork's transcript begins with a copy of another run's, whose tokens that run has counted. */
export function skipCopiedTranscript({ context: { records }, state }: Hook): void {
  state.apply(on.forkDetected);
  if (typeof records === "string") state.apply(on.transcriptRead, { file: records, offset: sizeOf(records) });
}

/** From half full, each further tenth of the window is a step. `tokens` is 0 when no new entry counts them. */
function measureContext({ state, context }: Hook, tokens: number, windowRead: number | undefined): void {
  const known = state.files.get("context");
  const window = context.contextWindow ?? windowRead ?? known?.window;
  if (tokens === 0) {
    if (windowRead) state.apply(on.contextMeasured, { window, step: known?.step ?? 0, tokens });
    return;
  }
  const step = window ? Math.max(0, Math.floor((tokens / window) * 10) - 4) : Math.floor(tokens / UNKNOWN_WINDOW_STEP);
  if (step !== known?.step || window !== known.window) state.apply(on.contextMeasured, { window, step, tokens });
}

function readBatches({ state }: Hook, entries: TranscriptEntry[]): void {
  if (!entries.some(({ kind }) => kind === "issued" || kind === "batch_over")) return;
  let { of = [], open } = state.files.get("batches") ?? {};
  for (const one of entries) {
    if (one.kind === "batch_over") open = undefined;
    if (one.kind !== "issued") continue;
    if (!one.batch) open ??= one.call;
    of = [...of.slice(1 - BATCHED_CALLS), [one.call, one.batch ?? open ?? one.call]];
  }
  state.apply(on.batchesRead, { of, open });
}

function lastUsageOfEachCall(entries: TranscriptEntry[], currentModel: string | undefined) {
  const usage = new Map<string, Extract<TranscriptEntry, { kind: "usage" }>>();
  let model = currentModel;
  for (const one of entries) {
    if (one.kind === "model") model = one.name;
    if (one.kind !== "usage") continue;
    const isTotal = one.inputTokens === undefined;
    // A running total stands for the calls before it, so its last report must keep its place among them.
    if (isTotal) usage.delete(one.call);
    usage.set(one.call, isTotal ? one : { ...one, model: one.model ?? model });
  }
  return usage;
}

/** Reports what the transcript has gained since the last hook read it, and gives those entries. */
export function readTranscript(hook: Hook): TranscriptEntry[] {
  const { adapter, client, context, state } = hook;
  const read = newEntries(hook);
  const entries = read.slice(read.findLastIndex(({ kind }) => kind === "copied_so_far") + 1);
  if (entries.length === 0) return entries;
  if (entries.some(({ kind }) => kind === "copied")) state.apply(on.forkDetected);
  const reviewer = entries.findLast((one) => one.kind === "reviewer");
  if (reviewer) state.apply(on.reviewerRead, reviewer);
  const usage = lastUsageOfEachCall(entries, context.model);
  for (const { kind: _kind, inner: _inner, run, usedAt, ...used } of usage.values()) {
    // A subagent's transcript may open with a copy of its parent's.
    if (context.agent && run === context.session) continue;
    // A fork's running total includes what the conversation that it copied had cost.
    if (adapter.costAtExit && used.costUsd !== undefined && state.files.get("forked")) continue;
    client.report({ type: "usage", id: `usage-${digest(JSON.stringify(used))}`, usedAt, ...used });
  }
  // A transcript lags behind the hooks, and anything but its tokens would reopen a run that has ended.
  if (state.is(TURN.finished) || state.is(CONTROL.stopped)) return entries;
  readBatches(hook, entries);
  const exited = new Set(entries.flatMap((one) => (one.kind === "exit" ? one.call : [])));
  const interrupted = entries.some(({ kind }) => kind === "interrupt");
  for (const one of entries) {
    if (one.kind === "exit") state.apply(on.exitCodeRead, one);
    if (one.kind !== "no_result" || exited.has(one.call)) continue;
    if (one.status === "running") state.apply(on.callYielded, one);
    else state.apply(on.callOver, { ...one, interrupted });
  }
  // Only a call that is about to run needs its id, and history has thousands.
  for (const one of entries.filter((one) => one.kind === "call").slice(-20)) {
    state.apply(on.callPlanned, { call: one.call, print: fingerprint(one) });
  }
  state.apply(on.messageRead, { text: entries.findLast((one) => one.kind === "words")?.text });
  const tokens = [...usage.values()].findLast((one) => one.inputTokens && !one.inner)?.inputTokens ?? 0;
  measureContext(hook, tokens, entries.findLast((one) => one.kind === "window")?.tokens);
  const last = entries.findLast((one) => one.kind === "failure" || (one.kind === "usage" && one.inputTokens));
  const quota = entries.findLast((one) => one.kind === "quota_used");
  if (last?.kind === "failure") state.apply(on.failureRead, { ...last, resetsAt: last.resetsAt ?? quota?.resetsAt });
  else if (last) state.apply(on.modelReplied);
  return entries;
}
