import { and, eq, gt, inArray, lte, or } from "drizzle-orm";
import { deliveries } from "@/db/schema/notify";
import { outbox } from "@/db/schema/outbox";
import { amongIds } from "@/db/sql";
import type { ServerContext } from "@/lib/server/context/context";
import { HOUR_MS } from "@/lib/values/durations";
import { CHANNELS } from "./channels/send";
import type { DestinationRow } from "./destinations";
import type { Reader } from "./recipients";
import { keyOf, type OutboxRow, type ResolvedNotice, resolveNotices } from "./resolve-notices";
import { type Disposition, dispositionOf, type SentBefore } from "./when-to-send";

export type DeliveryRow = typeof deliveries.$inferSelect;

const SLICE = 200;
const MEMORY_MS = 24 * HOUR_MS;
/** Runs that fall silent further apart than this have not done so for one reason. */
const GROUP_MS = HOUR_MS;

async function readSentBefore(
  ctx: ServerContext,
  destinationId: string,
  rows: OutboxRow[],
  now: number,
): Promise<(row: OutboxRow) => SentBefore> {
  const runIds = rows.flatMap(({ runId }) => runId ?? []);
  const groups = [...new Set(rows.flatMap(({ group }) => group ?? []))];
  const sent = await ctx.db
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
  const lasting = [...(await resolveNotices(ctx, grouped)).values()].filter(({ open }) => open);
  return (row) => ({
    // A message that is dated ahead was sent before the clock was set back, and would stand for all that comes.
    sentAt: sent
      .filter((one) => keyOf(one.row) === keyOf(row))
      // Only an escalation mentions the rest, so the request's own message does not stand for it.
      .filter((one) => row.kind !== "escalation" || one.row.kind === "escalation")
      .map(({ at }) => Number(at))
      .filter((at) => at <= now),
    groupKnown: lasting.some(({ group, key }) => group === row.group && key !== keyOf(row)),
  });
}

async function skipOrHold(
  ctx: ServerContext,
  ids: string[],
  disposition: Exclude<Disposition, { kind: "send" }>,
): Promise<void> {
  const change =
    disposition.kind === "hold"
      ? { dueAt: new Date(disposition.until) }
      : { status: "skipped" as const, closedAt: ctx.clock.date() };
  await ctx.db
    .update(deliveries)
    .set({ ...change, detail: disposition.why })
    .where(and(amongIds(deliveries.id, ids), eq(deliveries.status, "queued")));
}

/** Judges all that is due for a leased destination, and gives what goes into its next message. */
export async function nextBatch(
  ctx: ServerContext,
  destination: DestinationRow,
  reader: Reader,
): Promise<{ delivery: DeliveryRow; notice: ResolvedNotice }[]> {
  const now = ctx.clock.now();
  const due = await ctx.db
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
  const all = await resolveNotices(ctx, rows);
  const sentBeforeOf = await readSentBefore(ctx, destination.id, rows, now);

  const ready = new Map<string, { delivery: DeliveryRow; notice: ResolvedNotice }>();
  const unsent = new Map<string, { disposition: Exclude<Disposition, { kind: "send" }>; ids: string[] }>();
  for (const { delivery, row } of due) {
    const notice = all.get(row.id);
    const disposition = dispositionOf(
      notice,
      { preferences: destination.preferences, reader },
      sentBeforeOf(row),
      delivery.createdAt.getTime(),
      now,
    );
    if (disposition.kind !== "send") {
      const same = JSON.stringify(disposition);
      unsent.set(same, { disposition, ids: [...(unsent.get(same)?.ids ?? []), delivery.id] });
    }
    // A second mention stays queued, and is skipped once the first has gone out. An escalation goes as the first.
    else if (notice && (!ready.has(notice.key) || row.kind === "escalation"))
      ready.set(notice.key, { delivery, notice });
  }
  for (const { ids, disposition } of unsent.values()) await skipOrHold(ctx, ids, disposition);

  const [first, ...rest] = ready.values();
  if (!first) return [];
  const together = rest.filter(({ delivery }) => delivery.messageId === first.delivery.messageId);
  return [first, ...together].slice(0, CHANNELS[destination.address.channel].capacity);
}
