import type { RawRecord, Signal } from "@/lib/otlp/decode/document";
import { readLogRecord } from "@/lib/otlp/decode/log-record";
import { readId, readSpan } from "@/lib/otlp/decode/span";
import type { InterpretedSpan } from "@/lib/otlp/interpret-span";
import { interpretSpan } from "@/lib/otlp/interpret-span";
import type { Agent } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { asServer } from "@/lib/server/context/context";
import { settleAfter } from "@/lib/server/runs/log/settle";
import { groupBy } from "@/lib/values/group-by";
import { forgetOldTraces } from "./memories";
import { storeSpans } from "./store-spans";

const SLICE_BYTES = 1024 * 1024;
/** What an exporter sends at once by default. In one transaction it takes a tenth less time than in two. */
const SLICE_RECORDS = 512;

export interface Outcome {
  rejected: number;
  /** Why, or a warning when nothing was rejected. Empty when all is well. */
  message: string;
}

/** Exporters interleave their traces. Side by side, most traces are stored whole and their runs folded once. */
const byTrace = (records: RawRecord[]) => [...groupBy(records, ({ raw }) => readId(raw.traceId, 16) ?? "").values()];

/** Stores spans or log records in slices. A bad one is counted and never sinks the rest. */
export async function ingestRecords(
  ctx: Context<Agent>,
  { signal, records, bytes }: { signal: Signal; records: RawRecord[]; bytes: number },
): Promise<Outcome> {
  const receivedAt = ctx.clock.now();
  const messages = new Set<string>();

  let rejected = 0;
  function reject(error: string): null {
    rejected += 1;
    messages.add(error);
    return null;
  }
  function read(record: RawRecord): InterpretedSpan | null {
    const { raw, origin } = record;
    // Or the garbage collector would copy it, again and again, until the request is over.
    record.raw = {};
    const span = signal === "logs" ? readLogRecord(raw, origin, receivedAt) : readSpan(raw, origin);
    return "trace" in span ? interpretSpan(span) : reject(span.error);
  }

  const most = Math.min(SLICE_RECORDS, Math.ceil((SLICE_BYTES * records.length) / bytes));
  await settleAfter(ctx, async (ctx) => {
    for await (const slice of ctx.scheduler.slices(byTrace(records), read, most)) {
      const stored = await storeSpans(ctx, slice, receivedAt);
      for (const error of stored.errors) reject(error);
      for (const warning of stored.warnings) messages.add(warning);
    }
  });
  await ctx.scheduler.runSlice(ctx.caller.tokenId, () => forgetOldTraces(asServer(ctx)));
  return { rejected, message: [...messages].slice(0, 5).join(" ") };
}
