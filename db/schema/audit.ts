import { bigint, index, text } from "drizzle-orm/pg-core";
import { loopwatch, moment } from "./base";

/** The chain. A trigger makes it append-only, so it holds ids and digests and nothing that may need deleting. */
export const auditEntries = loopwatch.table(
  "audit_entries",
  {
    seq: bigint({ mode: "number" }).primaryKey(),
    at: moment().notNull(),
    action: text().notNull(),
    actor: text().notNull(),
    subject: text().notNull(),
    detailDigest: text().notNull(),
    previous: text().notNull(),
    hash: text().notNull(),
  },
  (table) => [index().on(table.subject)],
);

/** What an entry says in words. Deleting one leaves the chain valid. */
export const auditDetails = loopwatch.table(
  "audit_details",
  {
    seq: bigint({ mode: "number" })
      .primaryKey()
      .references(() => auditEntries.seq),
    /** The run that it is about, if any. No foreign key: the record outlives a run unless it is deleted on purpose. */
    runId: text(),
    /** JSON, kept as the very text that was digested. */
    detail: text().notNull(),
  },
  (table) => [index().on(table.runId)],
);
