import { index, text } from "drizzle-orm/pg-core";
import { loopwatch, moment } from "./base";

/** A write that came with an `Idempotency-Key`, kept so that a repeat gets the same reply. */
export const keyedWrites = loopwatch.table(
  "keyed_writes",
  {
    /** A hash of the caller, the key and the request. */
    id: text().primaryKey(),
    startedAt: moment().notNull(),
    /** Null while the write is under way. Encrypted, since a reply may hold a token. */
    reply: text(),
  },
  (table) => [index().on(table.startedAt)],
);
