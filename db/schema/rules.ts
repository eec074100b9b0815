import { index, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import type { RuleInput, RuleMatch } from "@/lib/protocol/rules";
import { projects } from "./access";
import { id, json, loopwatch, moment } from "./base";
import { requests } from "./requests";
import { runs } from "./runs";

/** Never edited, only revoked: a decision under a rule's name always means the same rule. */
export const rules = loopwatch.table(
  "rules",
  {
    id: id(),
    projectId: uuid()
      .notNull()
      .references(() => projects.id, { onDelete: "cascade" }),
    /** Null: every run of the project. */
    runId: uuid().references(() => runs.id, { onDelete: "cascade" }),
    name: text().notNull(),
    outcome: text().$type<RuleInput["outcome"]>().notNull(),
    match: json<RuleMatch>().notNull(),
    note: text(),
    createdBy: text().notNull(),
    createdAt: moment().notNull(),
    expiresAt: moment(),
    revokedBy: text(),
    revokedAt: moment(),
  },
  (table) => [index().on(table.projectId), index().on(table.runId)],
);

export const ruleDecisions = loopwatch.table(
  "rule_decisions",
  {
    requestId: uuid()
      .notNull()
      .references(() => requests.id, { onDelete: "cascade" }),
    ruleId: uuid()
      .notNull()
      .references(() => rules.id, { onDelete: "cascade" }),
  },
  (table) => [primaryKey({ columns: [table.requestId, table.ruleId] }), index().on(table.ruleId)],
);
