import { and, eq, gt, inArray, lte, or } from "drizzle-orm";
import { db } from "@/db/database";
import { deliveries } from "@/db/schema/notify";
import { outbox } from "@/db/schema/outbox";
import { amongIds } from "@/db/sql";
import { CHANNELS } from "./channels/send";
import type { DestinationRow } from "./destinations";
import { keyOf, type News, type OutboxRow, readNews } from "./news";
import { type Ruling, ruleOn, type Told } from "./quiet";

export type DeliveryRow = typeof deliveries.$inferSelect;

const SLICE = 200;
const HOUR_MS = 3_600_000;
const MEMORY_MS = 24 * HOUR_MS;
/** Runs that fall silent further apart than this have not done so for one reason. */
const GROUP_MS = HOUR_MS;

async function readTold(destinationId: string, rows: OutboxRow[], now: number): Promise<(row: OutboxRow) => Told> {
  const runIds = rows.flatMap(({ runId }) => runId ?? []);
  const groups = [...new Set(rows.flatMap(({ group }) => group ?? []))];
  const sent = await db()
    .select({ row: outbox, at: deliveries.closedAt })
    .from(deliveries)
    .innerJoin(outbox, eq(outbox.id, deliveries.outboxId))
    .where(
      and(
        eq(deliveries.destinationId, destinationId),
        eq(deliveries.status, "sent"),
        gt(deliveries.closedAt, new Date(now - MEMORY_MS)),
        or(amongIds(outbox.runId, runIds), inArray(outbox.group, groups)),
      ),
    );
  const grouped = sent.filter(({ row, at }) => row.group && Number(at) > now - GROUP_MS).map(({ row }) => row);
  const lasting = [...(await readNews(db(), grouped)).values()].filter(({ open }) => open);
  return (row) => ({
    sentAt: sent.filter((one) => keyOf(one.row) === keyOf(row)).map(({ at }) => Number(at)),
    groupKnown: lasting.some(({ group, key }) => group === row.group && key !== keyOf(row)),
  });
}

async function setAside(ids: string[], ruling: Exclude<Ruling, { kind: "send" }>): Promise<void> {
  const change =
    ruling.kind === "hold" ? { dueAt: new Date(ruling.until) } : { status: "skipped" as const, closedAt: new Date() };
  await db()
    .update(deliveries)
    .set({ ...change, detail: ruling.why })
    .where(and(amongIds(deliveries.id, ids), eq(deliveries.status, "queued")));
}

/** Judges all that is due for a leased destination, and gives what goes into its next message. */
export async function gather(destination: DestinationRow): Promise<{ delivery: DeliveryRow; news: News }[]> {
  const now = Date.now();
  const due = await db()
    .select({ delivery: deliveries, row: outbox })
    .from(deliveries)
    .innerJoin(outbox, eq(outbox.id, deliveries.outboxId))
    .where(
      and(
        eq(deliveries.destinationId, destination.id),
        eq(deliveries.status, "queued"),
        lte(deliveries.dueAt, new Date(now)),
      ),
    )
    // A message that was tried comes first and whole, so that its id never stands for two different halves.
    .orderBy(deliveries.messageId, outbox.createdAt)
    .limit(SLICE);
  const rows = due.map(({ row }) => row);
  const all = await readNews(db(), rows);
  const toldOf = await readTold(destination.id, rows, now);

  const ready = new Map<string, { delivery: DeliveryRow; news: News }>();
  const aside = new Map<string, { ruling: Exclude<Ruling, { kind: "send" }>; ids: string[] }>();
  for (const { delivery, row } of due) {
    const news = all.get(row.id);
    const ruling = ruleOn(news, destination.preferences, toldOf(row), delivery.createdAt.getTime(), now);
    if (ruling.kind !== "send") {
      const same = JSON.stringify(ruling);
      aside.set(same, { ruling, ids: [...(aside.get(same)?.ids ?? []), delivery.id] });
    }
    // A second mention stays queued, and is skipped once the first has gone out.
    else if (news && !ready.has(news.key)) ready.set(news.key, { delivery, news });
  }
  for (const { ids, ruling } of aside.values()) await setAside(ids, ruling);

  const [first, ...rest] = ready.values();
  if (!first) return [];
  const together = rest.filter(({ delivery }) => delivery.messageId === first.delivery.messageId);
  return [first, ...together].slice(0, CHANNELS[destination.address.channel].capacity);
}
