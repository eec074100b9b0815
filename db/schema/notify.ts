import { sql } from "drizzle-orm";
import { index, integer, text, uuid } from "drizzle-orm/pg-core";
import type { Address, Delivery, Preferences } from "@/lib/protocol/notify";
import { sessions } from "./access";
import { id, json, loopwatch, moment } from "./base";
import { outbox } from "./outbox";
import { runId } from "./runs";

/** Somewhere that notifications go. */
export const destinations = loopwatch.table("destinations", {
  id: id(),
  name: text().notNull(),
  /** A secret as a whole: whoever knows a topic or a Slack address can post to it. */
  address: json<Address>().notNull(),
  preferences: json<Preferences>().notNull(),
  /** For Web Push, the browser that subscribed. Signing it out ends the subscription. */
  sessionId: uuid()
    .unique()
    .references(() => sessions.id, { onDelete: "cascade" }),
  /** Where it was set up, which is the base of its links for Web Push, or when there is no public URL. */
  origin: text().notNull(),
  createdAt: moment().notNull().defaultNow(),
  lastSentAt: moment(),
  /** Why the latest attempt failed. */
  problem: text(),
  deadAt: moment(),
  /** Nothing is sent before this: a server process holds the lease, or the last message was a moment ago. */
  busyUntil: moment().notNull().defaultNow(),
  leaseId: uuid(),
});

/** One notice on its way to one destination. Once closed, it is a line of the delivery log. */
export const deliveries = loopwatch.table(
  "deliveries",
  {
    id: id(),
    destinationId: uuid()
      .notNull()
      .references(() => destinations.id, { onDelete: "cascade" }),
    /** Null for a test. */
    outboxId: uuid().references(() => outbox.id, { onDelete: "cascade" }),
    title: text().notNull(),
    status: text().$type<Delivery["status"]>().notNull().default("queued"),
    /** Why it waits, was skipped or failed. */
    detail: text(),
    /** Shared by what goes out together. It is stored before the first attempt, and kept for every retry. */
    messageId: uuid(),
    attempts: integer().notNull().default(0),
    createdAt: moment().notNull(),
    dueAt: moment().notNull(),
    closedAt: moment(),
  },
  (table) => [
    index().on(table.outboxId),
    index().on(table.createdAt, table.id),
    index().on(table.destinationId, table.closedAt),
    index().on(table.destinationId, table.dueAt).where(sql`status = 'queued'`),
  ],
);

/** Runs that notify nobody. Their descendants do not either. */
export const mutes = loopwatch.table("mutes", { runId: runId().primaryKey() });
