import { customType, doublePrecision, index, integer, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import type { UseKind } from "@/lib/core/attachments/named";
import { projects } from "./access";
import { loopwatch, moment } from "./base";
import { runId } from "./runs";

export const attachments = loopwatch.table(
  "attachments",
  {
    projectId: uuid()
      .notNull()
      .references(() => projects.id, { onDelete: "cascade" }),
    /** The SHA-256 of the bytes as they were sent, which is before a text was masked. */
    id: text().notNull(),
    name: text().notNull(),
    type: text().notNull(),
    size: integer().notNull(),
    /** Written and read as base64, since PGlite converts a `bytea` a byte at a time. */
    bytes: customType<{ data: never }>({ dataType: () => "bytea" })().notNull(),
    /** The latest time that it was sent. */
    sentAt: moment().notNull(),
  },
  (table) => [primaryKey({ columns: [table.id, table.projectId] }), index().on(table.projectId, table.sentAt)],
);

/** A run names an attachment. No foreign key, since the attachment may arrive later or never. */
export const attachmentUses = loopwatch.table(
  "attachment_uses",
  {
    runId: runId(),
    attachment: text().notNull(),
    kind: text().$type<UseKind>().notNull(),
    /** A snapshot's tree, and otherwise empty. */
    tree: text().notNull(),
    /** The place in the log of the latest entry that names it. */
    at: doublePrecision().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.runId, table.attachment, table.kind, table.tree] }),
    index().on(table.attachment),
  ],
);
