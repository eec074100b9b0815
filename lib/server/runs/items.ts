import { and, eq } from "drizzle-orm";
import { runLog } from "@/db/schema/runs";
import type { LogEntry, LogPlace } from "@/lib/core/log";
import { MAX_ITEMS } from "@/lib/core/state/plan";
import { knownEvent } from "@/lib/protocol/events";
import type { PlanItem } from "@/lib/protocol/runs";
import type { Context } from "@/lib/server/context/context";
import { readEntries } from "./entries";

const PAGE = 1000;

/** The items of a run's plan in order of first mention, dropped ones included. */
export async function listItems(ctx: Context, runId: string): Promise<PlanItem[]> {
  const items = new Map<string, PlanItem>();
  const where = and(eq(runLog.type, "item"), eq(runLog.origin, "event"));
  let after: LogPlace | null = null;
  do {
    const entries: LogEntry[] = await readEntries(ctx, runId, { after, limit: PAGE, where });
    for (const { body, at } of entries) {
      // Release 0.1.0 stored events of this type unchecked.
      const { data: event } = knownEvent.safeParse(body);
      if (event?.type !== "item") continue;
      const known = items.get(event.item);
      if (!known && items.size === MAX_ITEMS) continue;
      items.set(event.item, {
        item: event.item,
        state: event.state,
        title: (event.title ?? known?.title) || null,
        note: (event.note ?? known?.note) || null,
        evidence: event.evidence ?? known?.evidence ?? [],
        updatedAt: new Date(at).toISOString(),
      });
    }
    after = entries[PAGE - 1] ?? null;
  } while (after);
  return [...items.values()];
}
