import { eq } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { isId } from "@/db/sql";
import { type Tx, transact } from "@/db/transact";
import type { Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import { sha256 } from "@/lib/protocol/audit-chain";
import { canonicalJson, mapTexts } from "@/lib/protocol/json";
import type { AgentRequest, Decision, DecisionInput } from "@/lib/protocol/requests";
import { maskSecrets } from "@/lib/protocol/secrets";
import { closeRequests } from "@/lib/runs/log/close-requests";
import { trySettle } from "@/lib/runs/log/settle";
import { getRun } from "@/lib/runs/read";
import { withRightOfWay } from "@/lib/server/right-of-way";
import { expireOverdue } from "./expire";
import { misfitOf } from "./misfit";
import { describeRequest, findRequest, type RequestRow } from "./read";

export type Decided =
  | { kind: "recorded" | "already_closed"; request: AgentRequest }
  | { kind: "does_not_fit"; why: string }
  | { kind: "not_found" };

/** The request as it was asked, and how its run stood. `screen` is the lines that the person's own screen showed. */
async function whatWasShown(tx: Tx, person: Person, row: RequestRow, screen: string[] | undefined) {
  const run = await getRun(person, row.runId, tx);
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

async function decide(tx: Tx, person: Person, id: string, input: DecisionInput): Promise<Decided> {
  const { shown: screen, ...answer } = input;
  const closerHash = sha256(canonicalJson([person.id, answer]));
  await expireOverdue(tx, eq(requests.id, id));
  let found = await findRequest(person, id, tx);

  if (found?.row.status === "pending") {
    const why = misfitOf(found.request, input);
    if (why) return { kind: "does_not_fit", why };
    const closedAt = new Date();
    const decision: Decision = { ...answer, by: { kind: "person", name: person.name }, at: closedAt.toISOString() };
    const [won] = await closeRequests(tx, eq(requests.id, id), { status: "decided", closedAt, decision, closerHash });
    if (won) {
      // The agent gets the person's words as typed, even a key. The audit log, which is exported, does not.
      const detail = { decision: mapTexts(decision, maskSecrets), shown: await whatWasShown(tx, person, won, screen) };
      await recordAudit(tx, { action: "request.decided", actor: person, subject: id, runId: won.runId, detail });
      return { kind: "recorded", request: describeRequest(person, won, found.request.project) };
    }
    found = await findRequest(person, id, tx);
  }
  if (!found) return { kind: "not_found" };
  return { kind: found.row.closerHash === closerHash ? "recorded" : "already_closed", request: found.request };
}

/** Records the one decision on a request. The same person repeating the same decision is told that it was recorded. */
export async function decideRequest(person: Person, id: string, input: DecisionInput): Promise<Decided> {
  if (!isId(id)) return { kind: "not_found" };
  const result = await withRightOfWay(transact("decisions", (tx) => decide(tx, person, id, input)));
  if ("request" in result) await trySettle([result.request.runId]);
  return result;
}
