import { sql } from "drizzle-orm";
import { index, text } from "drizzle-orm/pg-core";
import { id, loopwatch, moment } from "./base";
import { runId } from "./runs";

/** What people should hear about, written in the transaction of its cause. */
export const outbox = loopwatch.table(
  "outbox",
  {
    id: id(),
    runId: runId(),
    kind: text().$type<"request" | "stuck" | "finished">().notNull(),
    /** The request's id, the finding's reason and cause, or the outcome. */
    subject: text().notNull(),
    /** Notices with the same group are one piece of news, such as many runs going silent on one host. */
    group: text(),
    createdAt: moment().notNull().defaultNow(),
    handledAt: moment(),
  },
  (table) => [index().on(table.runId), index().on(table.createdAt).where(sql`handled_at is null`)],
);
