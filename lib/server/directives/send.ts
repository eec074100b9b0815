import { and, eq, sql } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { isId } from "@/db/sql";
import type { Directive, DirectiveInput } from "@/lib/protocol/directives";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { queueDirective } from "./queue";
import { selectDirectives } from "./read";

export type Sent =
  | { kind: "sent" | "repeated"; directive: Directive }
  | { kind: "key_reused" }
  | { kind: "run_finished" }
  | { kind: "not_found" };

/** The run itself is not locked, since ingest may hold it. So two sends of one key take turns by a lock on the key. */
async function sentUnder(tx: Tx, runId: string, key: string): Promise<Directive | undefined> {
  await tx.db.execute(sql`select pg_advisory_xact_lock(hashtext(${runId}), hashtext(${key}))`);
  return (await selectDirectives(tx, and(eq(directives.runId, runId), eq(directives.key, key))))[0];
}

export async function sendDirective(ctx: Context<Person>, runId: string, input: DirectiveInput): Promise<Sent> {
  if (!isId(runId)) return { kind: "not_found" };
  return transact(ctx, "decisions", async (tx): Promise<Sent> => {
    const [run] = await tx.db
      .select({ id: runs.id, key: runs.key, state: runs.state })
      .from(runs)
      .where(and(projectInScope(tx, runs.projectId), eq(runs.id, runId)));
    if (!run) return { kind: "not_found" };
    const earlier = input.key && (await sentUnder(tx, run.id, input.key));
    if (earlier) {
      const same = earlier.kind === input.kind && (earlier.text ?? "") === (input.text ?? "");
      return same ? { kind: "repeated", directive: earlier } : { kind: "key_reused" };
    }
    if (run.state === "finished") return { kind: "run_finished" };
    const id = await queueDirective(tx, run, input, tx.caller.name);
    const [directive] = await selectDirectives(tx, eq(directives.id, id));
    if (!directive) throw new Error("The directive was not stored.");
    const detail = { run: run.key, kind: input.kind, text: input.text };
    recordAudit(tx, { action: "directive.sent", actor: tx.caller, subject: id, runId, detail });
    return { kind: "sent", directive };
  });
}
