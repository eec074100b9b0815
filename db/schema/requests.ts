import { sql } from "drizzle-orm";
import { bigserial, boolean, index, text, unique, uniqueIndex, uuid } from "drizzle-orm/pg-core";
import type { Directive, DirectiveKind } from "@/lib/protocol/directives";
import type { Decision, RequestInput, RequestStatus } from "@/lib/protocol/requests";
import { id, json, loopwatch, moment } from "./base";
import { runId } from "./runs";

export const requests = loopwatch.table(
  "requests",
  {
    id: id(),
    runId: runId(),
    key: text(),
    /** Of what was asked, before masking: tells a retry from a reused key. */
    contentHash: text().notNull(),
    asked: json<RequestInput>().notNull(),
    blocking: boolean().notNull(),
    masked: boolean().notNull(),
    /** Set when the server asked, about a run that it paused: for reaching a limit or the daily budget, or for being stuck. */
    hold: text().$type<"limit" | "stuck" | "budget">(),
    /** Email addresses, in lower case. Nobody else may decide it. */
    approvers: json<string[]>(),
    /** The run's owner to whom it was put. No foreign key: their removal must be noticed. */
    runOwnerId: uuid(),
    /** When it goes to more people. Null once it has, or if it never will. */
    escalatesAt: moment(),
    escalatedAt: moment(),
    /** None of its approvers may decide, as of the last sweep. */
    stranded: boolean().notNull().default(false),
    status: text().$type<RequestStatus>().notNull().default("pending"),
    createdAt: moment().notNull(),
    expiresAt: moment(),
    closedAt: moment(),
    closedReason: text(),
    decision: json<Decision>(),
    /** Of who closed it and with what: tells a repeat from a rival. */
    closerHash: text(),
    lastPolledAt: moment(),
    deliveredAt: moment(),
    /** The receipt's date by the sender's clock, against which its next activity is compared. */
    receiptAt: moment(),
    applied: boolean(),
    receiptNote: text(),
    resumedAt: moment(),
  },
  (table) => [
    unique().on(table.runId, table.key),
    index().on(table.status, table.createdAt),
    index().on(table.createdAt, table.id),
    index().on(table.closedAt, table.id).where(sql`closed_at is not null`),
    index().on(table.expiresAt).where(sql`status = 'pending'`),
    index("requests_unresumed_index").on(table.runId).where(sql`resumed_at is null`),
  ],
);

export const directives = loopwatch.table(
  "directives",
  {
    id: id(),
    number: bigserial({ mode: "number" }).notNull(),
    runId: runId(),
    /** For a descendant's copy, the directive that the person sent. */
    originId: uuid(),
    /** The sender's name for it, which makes a repeat the same directive. */
    key: text(),
    kind: text().$type<DirectiveKind>().notNull(),
    text: text(),
    by: text().notNull(),
    /** The server sent it for a limit or a stuck run. It lifts only such a pause, and never a person's. */
    automatic: boolean().notNull().default(false),
    /** It sends work back, and so waits for a finished run to be resumed. */
    review: boolean().notNull().default(false),
    status: text().$type<Directive["status"]>().notNull().default("queued"),
    createdAt: moment().notNull(),
    closedAt: moment(),
    note: text(),
  },
  (table) => [
    index().on(table.runId),
    index("directives_queued_index").on(table.runId).where(sql`status = 'queued'`),
    uniqueIndex().on(table.runId, table.key),
  ],
);
