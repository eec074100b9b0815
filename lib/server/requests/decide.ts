import { eq } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { isId } from "@/db/sql";
import type { AgentRequest, Decision, DecisionInput } from "@/lib/protocol/requests";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { getRun } from "@/lib/server/runs/read";
import { sha256 } from "@/lib/text/hash";
import { canonicalJson } from "@/lib/values/json";
import { isAmongApprovers } from "./audience";
import { closeRequests } from "./close";
import { expireOverdue } from "./expire";
import { describeRequest, findRequest, type RequestRow } from "./read";
import { validationError } from "./validate-decision";

export type Decided =
  | { kind: "recorded" | "already_closed"; request: AgentRequest }
  | { kind: "does_not_fit" | "not_an_approver"; why: string }
  | { kind: "not_found" };

/** The request as it was asked, and how its run stood. `screen` is the lines that the person's own screen showed. */
async function whatWasShown(tx: Tx<Person>, row: RequestRow, screen: string[] | undefined) {
  const run = await getRun(tx, row.runId);
  return {
    request: row.asked,
    run: run && {
      key: run.key,
      project: run.project,
      title: run.title,
      goal: run.goal,
      lastWords: run.lastWords,
      commit: run.commit,
      progress: run.progress.summary,
      verified: run.verified,
      verification: run.verification,
      findings: run.findings.filter(({ open }) => open).map(({ summary }) => summary),
    },
    screen,
  };
}

async function decide(tx: Tx<Person>, id: string, input: DecisionInput): Promise<Decided> {
  const { shown: screen, ...answer } = input;
  const closerHash = sha256(canonicalJson([tx.caller.id, answer]));
  await expireOverdue(tx, eq(requests.id, id));
  let found = await findRequest(tx, id);

  if (found?.row.status === "pending") {
    if (!isAmongApprovers(found.row, tx.caller)) {
      const why = `Only its approvers may decide this request: ${found.row.approvers?.join(", ")}.`;
      return { kind: "not_an_approver", why };
    }
    const why = validationError(found.request, input);
    if (why) return { kind: "does_not_fit", why };
    const closedAt = tx.clock.date();
    const decision: Decision = { ...answer, by: { kind: "person", name: tx.caller.name }, at: closedAt.toISOString() };
    const [won] = await closeRequests(tx, eq(requests.id, id), { status: "decided", closedAt, decision, closerHash });
    if (won) {
      // The agent gets the person's words as typed, even a key. The audit log, which is exported, does not.
      const detail = { decision, shown: await whatWasShown(tx, won, screen) };
      recordAudit(tx, { action: "request.decided", actor: tx.caller, subject: id, runId: won.runId, detail });
      return { kind: "recorded", request: describeRequest(tx.caller, won, found.request.project) };
    }
    found = await findRequest(tx, id);
  }
  if (!found) return { kind: "not_found" };
  return { kind: found.row.closerHash === closerHash ? "recorded" : "already_closed", request: found.request };
}

/** Records the one decision on a request. The same person repeating the same decision is told that it was recorded. */
export async function decideRequest(ctx: Context<Person>, id: string, input: DecisionInput): Promise<Decided> {
  if (!isId(id)) return { kind: "not_found" };
  return transact(ctx, "decisions", (tx) => decide(tx, id, input), { urgent: true });
}
