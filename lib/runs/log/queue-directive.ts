import { randomUUID } from "node:crypto";
import { and, ne, sql } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import type { Tx } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import { sha256 } from "@/lib/protocol/audit-chain";
import type { DirectiveInput } from "@/lib/protocol/directives";
import { descendantsOf } from "../family";
import { queueNotes } from "./queue";

/** By key, since a harness may wait before its run exists. The same key in another project only wakes it in vain. */
export const directivesTopic = (runKey: string) => `directives:${sha256(runKey).slice(0, 16)}`;

type Target = { id: string; key: string };

/**
 * Queues a directive for a run, and unless it is a steer, a copy for each unfinished descendant: each has its own id
 * and receipt. Gives the directive's id, and the runs to settle.
 */
export async function queueDirective(tx: Tx, run: Target, { kind, text }: DirectiveInput, by: string) {
  const descendants =
    kind === "steer"
      ? []
      : await tx
          .select({ id: runs.id, key: runs.key })
          .from(runs)
          .where(and(sql`${runs.id} in ${descendantsOf(run.id)}`, ne(runs.id, run.id), ne(runs.state, "finished")));
  const id = randomUUID();
  const common = { kind, text, by, createdAt: new Date() };
  const rows = [
    { ...common, id, runId: run.id },
    ...descendants.map((child) => ({ ...common, id: randomUUID(), runId: child.id, originId: id })),
  ];
  await tx.insert(directives).values(rows);
  await queueNotes(
    tx,
    rows.map((row) => ({ runId: row.runId, note: { type: "directive.sent", directive: row.id, kind } })),
  );
  tx.announce(CHANGED, ...[run, ...descendants].map(({ key }) => directivesTopic(key)));
  return { id, runIds: rows.map(({ runId }) => runId) };
}
