import { isOutage } from "@/db/errors";
import type { IngestReply } from "@/lib/protocol/events";
import { LIMITS } from "@/lib/protocol/limits";
import { confirmAgent } from "@/lib/server/access/token-callers";
import type { Agent } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { queuedDirectives } from "@/lib/server/directives/read";
import { readBytes } from "@/lib/server/platform/body";
import type { Incoming } from "@/lib/server/platform/incoming";
import { settleAfter } from "@/lib/server/runs/log/settle";
import { runUrl } from "@/lib/server/runs/read";
import { decodeText } from "@/lib/text/decode";
import { type ClockOffset, clockOffsetOf } from "./clock-offset";
import type { EventDraft } from "./read-event";
import { readEvent } from "./read-event";
import type { Item } from "./split-body";
import { parseItem, splitBody } from "./split-body";
import { storeEvents } from "./store-events";
import { storeTogether } from "./store-together";

const MAX_WARNINGS = 20;
/** A request up to this size shares its transaction with others. */
const SMALL = { events: 5, chars: 32_000 };

/** Stores a batch in slices. A bad event is reported and never sinks the rest. */
export async function ingestEvents(
  ctx: Context<Agent>,
  items: Item[],
  { clockOffset = null, isSmall = false }: { clockOffset?: ClockOffset | null; isSmall?: boolean } = {},
): Promise<IngestReply> {
  const receivedAt = ctx.clock.now();
  const rejected: IngestReply["rejected"] = [];
  const warnings = new Set<string>();
  /** In the order that the batch first names them. */
  const runIds = new Map<string, string>();
  let accepted = 0;
  let mayHaveDirectives = false;

  function read([index, given]: [number, Item]): EventDraft | null {
    const item = parseItem(given);
    const reading = "error" in item ? item : readEvent(item.value, receivedAt, index, clockOffset);
    if ("error" in reading) {
      rejected.push({ index, error: reading.error });
      return null;
    }
    if (!runIds.has(reading.draft.body.run)) runIds.set(reading.draft.body.run, "");
    for (const warning of reading.warnings) warnings.add(warning);
    return reading.draft;
  }

  const groupsOfOne = [...items.entries()].map((numbered) => [numbered]);
  await settleAfter(ctx, async (ctx) => {
    for await (const drafts of ctx.scheduler.slices(groupsOfOne, read)) {
      const stored = (isSmall && (await storeTogether(ctx, drafts))) || (await storeEvents(ctx, drafts));
      accepted += stored.accepted;
      mayHaveDirectives ||= stored.mayHaveDirectives;
      for (const { key, id } of stored.runs) runIds.set(key, id);
    }
  });

  return {
    accepted,
    duplicates: items.length - rejected.length - accepted,
    rejected,
    warnings: [...warnings].slice(0, MAX_WARNINGS),
    runs: [...runIds].map(([key, id]) => ({ key, id, url: runUrl(ctx.caller, id) })),
    directives: mayHaveDirectives
      ? await queuedDirectives({ ...ctx, db: ctx.database.pools.ingest }, [...runIds.values()])
      : [],
  };
}

/** Admits a request's body, and stores its events. Null if the body is empty. */
export function ingestBody(ctx: Context<Agent>, request: Incoming): Promise<IngestReply | null> {
  const clockOffset = clockOffsetOf(ctx, request);
  return ctx.scheduler.admit(ctx.caller.tokenId, async (admission) => {
    const text = decodeText(await readBytes(request, LIMITS.bodyBytes, admission.holdBytes));
    if (!text.trim()) return null;
    const { items, values } = splitBody(text);
    admission.holdValues(values);
    admission.charge(items.length);
    const isSmall = items.length <= SMALL.events && text.length <= SMALL.chars;
    const ingest = () => ingestEvents(ctx, items, { clockOffset, isSmall });
    return ingest().catch(async (error: unknown) => {
      // Nothing has been stored if the token turns out to be another agent's.
      if (!isOutage(error) && (await confirmAgent(ctx))) return ingest();
      throw error;
    });
  });
}
