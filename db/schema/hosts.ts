import { boolean, doublePrecision, text, unique, uuid } from "drizzle-orm/pg-core";
import { ownerId, projects } from "./access";
import { id, loopwatch, moment } from "./base";

/** A machine whose harnesses report to a project. */
export const hosts = loopwatch.table(
  "hosts",
  {
    id: id(),
    projectId: uuid()
      .notNull()
      .references(() => projects.id, { onDelete: "cascade" }),
    name: text().notNull(),
    ownerId: ownerId(),
    /** The agent token that it last reported with. With no owner of its own, it is that token's owner's. */
    tokenId: uuid(),
    switchedAway: boolean().notNull().default(false),
    awayAfterMinutes: doublePrecision(),
    /** The last sign of someone at the desk: a typed prompt, or Away being switched off. */
    presentAt: moment().notNull(),
  },
  (table) => [unique().on(table.projectId, table.name)],
);
