import { eq } from "drizzle-orm";
import { outbox } from "@/db/schema/outbox";
import { requests } from "@/db/schema/requests";
import type { Tx } from "@/db/transact";
import type { AuditRecord } from "@/lib/audit/record";
import { formatAmount, type LimitStanding, MEASURE_NAMES, type Spent } from "@/lib/diagnosis/limits";
import type { RunState } from "@/lib/diagnosis/state";
import type { DirectiveInput } from "@/lib/protocol/directives";
import type { RunLimits } from "@/lib/protocol/events";
import type { LockedRun } from "../log/lock";
import { queueNotes } from "../log/queue";
import { queueDirective } from "../log/queue-directive";

const RAISE_BY = 1.5;

/** A locked run that is up to date with its log, and the audit entries to write at the end of the transaction. */
export interface Subject {
  run: LockedRun;
  state: RunState;
  audits: AuditRecord[];
}

export interface Question {
  title: string;
  context: string;
  raise: RunLimits | null;
}

export function limitQuestion({ limits, over }: LimitStanding, spent: Spent): Question {
  const raise: RunLimits = {};
  const changes = over.map((measure) => {
    const [limit, used] = [limits[measure] ?? 0, spent[measure] ?? 0];
    // From what was spent, if that is more: one large call can overshoot a limit by far.
    const higher = Math.max(limit, measure === "iterations" ? used - 1 : used) * RAISE_BY;
    const to = measure === "iterations" ? Math.ceil(higher) : Number(higher.toPrecision(2));
    raise[measure] = to;
    return { name: MEASURE_NAMES[measure], limit: formatAmount(measure, limit), to: formatAmount(measure, to) };
  });
  const reached = changes.map(({ name, limit }) => `its ${name} limit of ${limit}`).join(" and ");
  return {
    title: `Raise the ${changes.map(({ name, to }) => `${name} limit to ${to}`).join(" and the ")}, and go on?`,
    context: `The run has reached ${reached}, and was told to pause. Approving raises it. Rejecting stops the run.`,
    raise,
  };
}

export const stuckQuestion = (summary: string): Question => ({
  title: "Let this stuck run go on?",
  context: `${summary}\n\nIt was told to pause. Approving lets it go on, and your note reaches the agent. Rejecting stops the run.`,
  raise: null,
});

export async function direct(tx: Tx, { run, audits }: Subject, input: DirectiveInput, by = "Loopwatch"): Promise<void> {
  const { id } = await queueDirective(tx, run, input, by);
  const detail = { run: run.key, kind: input.kind, text: input.kind === "steer" ? undefined : input.text };
  audits.push({ action: "directive.sent", actor: { kind: "server" }, subject: id, runId: run.id, detail });
}

/** The server asks for itself, so no rule answers and no agent can claim the key. Gives the request's id. */
export async function askToGoOn(tx: Tx, { run }: Subject, { title, context }: Question): Promise<string> {
  const asked = { run: run.key, kind: "approval" as const, title, context };
  const [row] = await tx
    .insert(requests)
    .values({ runId: run.id, contentHash: "server", asked, blocking: true, masked: false, createdAt: new Date() })
    .returning({ id: requests.id });
  if (!row) throw new Error("The request was not stored.");
  await queueNotes(tx, [{ runId: run.id, note: { type: "request.opened", request: row.id, blocking: true } }]);
  await tx.insert(outbox).values({ runId: run.id, kind: "request", subject: row.id });
  return row.id;
}

/** The state of the server's own request. A decided one is marked as delivered, since the server now acts on it. */
export async function takeAnswer(tx: Tx, requestId: string) {
  const { status, decision } = requests;
  const [row] = await tx.select({ status, decision }).from(requests).where(eq(requests.id, requestId));
  if (row?.decision)
    await tx.update(requests).set({ deliveredAt: new Date(), applied: true }).where(eq(requests.id, requestId));
  return row;
}
