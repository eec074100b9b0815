import { randomUUID } from "node:crypto";
import { and, eq, ne, sql } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { isId } from "@/db/sql";
import { type Tx, transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import type { Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import type { Directive, DirectiveInput } from "@/lib/protocol/directives";
import { maskSecrets } from "@/lib/protocol/secrets";
import { descendantsOf } from "@/lib/runs/family";
import { queueNotes } from "@/lib/runs/log/queue";
import { trySettle } from "@/lib/runs/log/settle";
import { selectDirectives } from "./read";
import { directivesTopic } from "./wait";

export type Sent = { kind: "sent"; directive: Directive } | { kind: "run_finished" } | { kind: "not_found" };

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

export async function sendDirective(person: Person, runId: string, input: DirectiveInput): Promise<Sent> {
  if (!isId(runId)) return { kind: "not_found" };
  const sent = await transact("decisions", async (tx): Promise<Sent> => {
    const [run] = await tx
      .select({ id: runs.id, key: runs.key, state: runs.state })
      .from(runs)
      .where(eq(runs.id, runId));
    if (!run) return { kind: "not_found" };
    if (run.state === "finished") return { kind: "run_finished" };
    const { id } = await queueDirective(tx, run, input, person.name);
    const [directive] = await selectDirectives(eq(directives.id, id), tx);
    if (!directive) throw new Error("The directive was not stored.");
    const detail = { run: run.key, kind: input.kind, text: input.text && maskSecrets(input.text) };
    await recordAudit(tx, { action: "directive.sent", actor: person, subject: id, runId, detail });
    return { kind: "sent", directive };
  });
  if (sent.kind === "sent") await trySettle([runId]);
  return sent;
}
