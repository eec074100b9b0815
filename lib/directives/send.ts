import { eq } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { isId } from "@/db/sql";
import { transact } from "@/db/transact";
import type { Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import type { Directive, DirectiveInput } from "@/lib/protocol/directives";
import { maskSecrets } from "@/lib/protocol/secrets";
import { queueDirective } from "@/lib/runs/log/queue-directive";
import { trySettle } from "@/lib/runs/log/settle";
import { selectDirectives } from "./read";

export type Sent = { kind: "sent"; directive: Directive } | { kind: "run_finished" } | { kind: "not_found" };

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
