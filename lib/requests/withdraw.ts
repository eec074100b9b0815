import { eq } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { transact } from "@/db/transact";
import type { Agent } from "@/lib/access/caller";
import type { AgentRequest } from "@/lib/protocol/requests";
import { maskSecrets } from "@/lib/protocol/secrets";
import { closeRequests } from "@/lib/runs/log/close-requests";
import { trySettle } from "@/lib/runs/log/settle";
import { expireOverdue } from "./expire";
import { findRequest } from "./read";

export type Withdrawn = { kind: "withdrawn" | "already_closed"; request: AgentRequest } | { kind: "not_found" };

const BY_AGENT = "agent";

export async function withdrawRequest(agent: Agent, id: string, reason: string | undefined): Promise<Withdrawn> {
  const found = await transact("decisions", async (tx) => {
    if (!(await findRequest(agent, id, tx))) return null;
    await expireOverdue(tx, eq(requests.id, id));
    const closedReason = reason
      ? maskSecrets(reason)
      : "The agent withdrew it: it was answered elsewhere, or is no longer needed.";
    await closeRequests(tx, eq(requests.id, id), { status: "withdrawn", closedReason, closerHash: BY_AGENT });
    return findRequest(agent, id, tx);
  });
  if (!found) return { kind: "not_found" };
  await trySettle([found.row.runId]);
  return { kind: found.row.closerHash === BY_AGENT ? "withdrawn" : "already_closed", request: found.request };
}
