import { index, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import type { TraceMemory } from "@/lib/otlp/trace-memory";
import { projects } from "./access";
import { json, loopwatch, moment } from "./base";
import { runId } from "./runs";

/** What a trace's earlier spans mean for its later ones. Its row is locked before any run's. */
export const traces = loopwatch.table(
  "traces",
  {
    projectId: uuid()
      .notNull()
      .references(() => projects.id, { onDelete: "cascade" }),
    id: text().notNull(),
    memory: json<TraceMemory>(),
    heardAt: moment().notNull().defaultNow(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.id] }), index().on(table.heardAt)],
);

/** The id of a run that was merged into another, so that links to it still work. */
export const formerRuns = loopwatch.table("former_runs", { id: uuid().primaryKey(), runId: runId() }, (table) => [
  index().on(table.runId),
]);
