import { and, eq, ne } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import type { Person } from "@/lib/access/caller";
import { findRequest, selectRequests } from "@/lib/requests/read";
import { draftMatch } from "@/lib/rules/match/draft";
import { getRun } from "@/lib/runs/read";
import { toShown } from "./asked";

/** A request with its run, and the one that has waited longest besides. */
export async function readRequestScreen(person: Person, id: string) {
  const found = await findRequest(person, id);
  if (!found) return null;
  const [[request], run, [next]] = await Promise.all([
    toShown([found]),
    getRun(person, found.request.runId),
    selectRequests(person, { where: and(eq(requests.status, "pending"), ne(requests.id, id)), limit: 1 }),
  ]);
  if (!request || !run) return null;
  const fitsRule = request.kind === "approval" && !request.terminalOnly && "match" in draftMatch(request);
  return { request, run, fitsRule, nextId: next?.request.id ?? null, now: Date.now() };
}
