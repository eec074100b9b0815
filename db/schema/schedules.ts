import { sql } from "drizzle-orm";
import { index, integer, text, unique, uniqueIndex, uuid } from "drizzle-orm/pg-core";
import type { Lapse } from "@/lib/protocol/schedules";
import { projects } from "./access";
import { id, json, loopwatch, moment } from "./base";

export const schedules = loopwatch.table(
  "schedules",
  {
    id: id(),
    projectId: uuid()
      .notNull()
      .references(() => projects.id, { onDelete: "cascade" }),
    task: text().notNull(),
    cron: text().notNull(),
    timeZone: text().notNull(),
    graceSeconds: integer().notNull(),
    createdAt: moment().notNull(),
    /** The next start to judge, and when its grace ends. */
    dueAt: moment().notNull(),
    judgeAt: moment().notNull(),
    lastMetAt: moment(),
    /** Some server process has been listening without a break from `awakeSince` to `sweptAt`. */
    awakeSince: moment().notNull(),
    sweptAt: moment().notNull(),
  },
  (table) => [unique().on(table.projectId, table.task, table.cron, table.timeZone)],
);

export const lapses = loopwatch.table(
  "lapses",
  {
    id: id(),
    scheduleId: uuid()
      .notNull()
      .references(() => schedules.id, { onDelete: "cascade" }),
    kind: text().$type<Lapse["kind"]>().notNull(),
    dueAt: moment().notNull(),
    lastDueAt: moment().notNull(),
    count: integer().notNull().default(1),
    runIds: json<string[]>().notNull(),
    clearedAt: moment(),
    dismissedAt: moment(),
  },
  (table) => [
    index().on(table.scheduleId),
    uniqueIndex("lapses_uncleared_index").on(table.scheduleId, table.kind).where(sql`cleared_at is null`),
  ],
);
