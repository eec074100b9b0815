import { sql } from "drizzle-orm";
import { index, text, uuid } from "drizzle-orm/pg-core";
import type { NoticeKind } from "@/lib/protocol/notify";
import { projects } from "./access";
import { id, loopwatch, moment } from "./base";
import { runs } from "./runs";

/** What people should hear about, written in the transaction of its cause. */
export const outbox = loopwatch.table(
  "outbox",
  {
    id: id(),
    runId: uuid().references(() => runs.id, { onDelete: "cascade" }),
    /** For a notice that is about no run, so that it goes with its project. */
    projectId: uuid().references(() => projects.id, { onDelete: "cascade" }),
    kind: text().$type<NoticeKind>().notNull(),
    /** The request's id, the finding's reason and cause, the outcome, or the id of a schedule's miss. */
    subject: text().notNull(),
    /** Notices with the same group have one cause, such as many runs going silent on one host. */
    group: text(),
    /** A reminder is dated ahead, and is left alone until then. */
    createdAt: moment().notNull().defaultNow(),
    handledAt: moment(),
  },
  (table) => [
    index().on(table.runId),
    index().on(table.createdAt).where(sql`handled_at is null`),
    index().on(table.handledAt),
  ],
);
