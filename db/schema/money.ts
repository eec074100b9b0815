import { sql } from "drizzle-orm";
import { boolean, doublePrecision, index, integer, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import type { Source } from "@/lib/protocol/events";
import type { Price } from "@/lib/protocol/prices";
import { projects } from "./access";
import { json, loopwatch, moment } from "./base";
import { runId } from "./runs";

/** Folded from the log: a `SpendRow` each. Rows overlap, so read them through `lib/server/spend`. */
export const spend = loopwatch.table(
  "spend",
  {
    runId: runId(),
    position: integer().notNull(),
    source: text().$type<Source>().notNull(),
    at: moment().notNull(),
    model: text(),
    inputTokens: doublePrecision().notNull(),
    outputTokens: doublePrecision().notNull(),
    cacheReadTokens: doublePrecision().notNull(),
    cacheWriteTokens: doublePrecision().notNull(),
    costUsd: doublePrecision(),
    estimatedUsd: doublePrecision(),
    isTotal: boolean().notNull(),
    period: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.runId, table.position] }),
    index().on(table.at),
    index("spend_totals_index").on(table.runId, table.at).where(sql`is_total`),
  ],
);

/** The prices that owners have added or corrected. */
export const prices = loopwatch.table("prices", { model: text().primaryKey(), price: json<Price>().notNull() });

/** How a project that has reached its daily budget stands on that day. */
export const budgets = loopwatch.table("budgets", {
  projectId: uuid()
    .primaryKey()
    .references(() => projects.id, { onDelete: "cascade" }),
  /** The date in the budget's time zone, and the setting, which is 0 once it is removed. */
  day: text().notNull(),
  budgetUsd: doublePrecision().notNull(),
  /** What a person raised it to, for that day. */
  raisedToUsd: doublePrecision(),
  /** The project's live runs must stay paused. */
  holding: boolean().notNull(),
  /** The request that offers to raise it to `offeredUsd`. It stays once rejected, so that nobody is asked again. */
  requestId: uuid(),
  offeredUsd: doublePrecision(),
});
