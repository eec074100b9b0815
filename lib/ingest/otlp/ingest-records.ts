import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { Agent } from "@/lib/access/caller";
import type { RawRecord, Signal } from "@/lib/harnesses/otlp/document";
import { readLogRecord } from "@/lib/harnesses/otlp/log-record";
import { type ReadSpan, readMeaning } from "@/lib/harnesses/otlp/read-meaning";
import { readId, readSpan } from "@/lib/harnesses/otlp/span";
import { settleRuns } from "@/lib/runs/log/settle";
import { SLICE_READ_MS, sliceSize } from "../slice";
import { takeTurn } from "../take-turn";
import { forgetOldTraces } from "./memories";
import { storeSpans } from "./store-spans";

const SLICE_BYTES = 1024 * 1024;

export interface Outcome {
  rejected: number;
  /** Why, or a warning when nothing was rejected. Empty when all is well. */
  message: string;
}

/** Exporters interleave their traces. Side by side, most traces are stored whole and their runs folded once. */
function byTrace(records: RawRecord[]): RawRecord[][] {
  const groups = new Map<string | undefined, RawRecord[]>();
  for (const record of records) {
    const trace = readId(record.raw.traceId, 16);
    const group = groups.get(trace) ?? [];
    group.push(record);
    groups.set(trace, group);
  }
  return [...groups.values()];
}

/** Reads a slice at a time. One ends between two traces if it can. */
function* slicesOf(records: RawRecord[], size: number, read: (record: RawRecord) => ReadSpan | null) {
  let slice: ReadSpan[] = [];
  let startedAt = performance.now();
  for (const group of byTrace(records)) {
    for (const record of group) {
      const span = read(record);
      if (span) slice.push(span);
      const room = record === group.at(-1) ? 1 : 2;
      if (slice.length < size * room && performance.now() - startedAt < SLICE_READ_MS * room) continue;
      yield slice;
      [slice, startedAt] = [[], performance.now()];
    }
  }
  yield slice;
}

/** Stores spans or log records in slices, yielding between them. A bad one is counted and never sinks the rest. */
export async function ingestRecords(
  agent: Agent,
  { signal, records, bytes }: { signal: Signal; records: RawRecord[]; bytes: number },
): Promise<Outcome> {
  const receivedAt = Date.now();
  const messages = new Set<string>();
  const unsettled = new Set<string>();
  let rejected = 0;
  function reject(error: string): null {
    rejected += 1;
    messages.add(error);
    return null;
  }
  function read({ raw, origin }: RawRecord): ReadSpan | null {
    const span = signal === "logs" ? readLogRecord(raw, origin, receivedAt) : readSpan(raw, origin);
    return "trace" in span ? readMeaning(span) : reject(span.error);
  }

  const size = Math.min(sliceSize(), Math.ceil((SLICE_BYTES * records.length) / bytes));
  for (const slice of slicesOf(records, size, read)) {
    await yieldToOthers();
    if (slice.length === 0) continue;
    const stored = await takeTurn(agent, () => storeSpans(agent.projectId, slice, receivedAt));
    for (const error of stored.errors) reject(error);
    for (const warning of stored.warnings) messages.add(warning);
    for (const id of stored.unsettled) unsettled.add(id);
  }
  await settleRuns([...unsettled]);
  await takeTurn(agent, forgetOldTraces);
  return { rejected, message: [...messages].slice(0, 5).join(" ") };
}
