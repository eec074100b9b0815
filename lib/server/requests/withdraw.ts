import { eq } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import type { AgentRequest } from "@/lib/protocol/requests";
import type { Agent } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { maskSecrets } from "@/lib/text/secrets";
import { closeRequests } from "./close";
import { expireOverdue } from "./expire";
import { findRequest } from "./read";

export type Withdrawn = { kind: "withdrawn" | "already_closed"; request: AgentRequest } | { kind: "not_found" };

const BY_AGENT = "agent";

export async function withdrawRequest(ctx: Context<Agent>, id: string, reason: string | undefined): Promise<Withdrawn> {
  const found = await transact(ctx, "decisions", async (tx) => {
    if (!(await findRequest(tx, id))) return null;
    await expireOverdue(tx, eq(requests.id, id));
    const closedReason = reason
      ? maskSecrets(reason)
      : "The agent withdrew it: it was answered elsewhere, or is no longer needed.";
    await closeRequests(tx, eq(requests.id, id), { status: "withdrawn", closedReason, closerHash: BY_AGENT });
    return findRequest(tx, id);
  });
  if (!found) return { kind: "not_found" };

  return { kind: found.row.closerHash === BY_AGENT ? "withdrawn" : "already_closed", request: found.request };
}
