import { and, eq, ne } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import type { Person } from "@/lib/access/caller";
import { findRequest, selectRequests } from "@/lib/requests/read";
import { getRun } from "@/lib/runs/read";

/** A request with its run, and the one that has waited longest besides. */
export async function readRequestScreen(person: Person, id: string) {
  const found = await findRequest(person, id);
  if (!found) return null;
  const [run, [next]] = await Promise.all([
    getRun(person, found.request.runId),
    selectRequests(person, { where: and(eq(requests.status, "pending"), ne(requests.id, id)), limit: 1 }),
  ]);
  return run && { request: found.request, run, nextId: next?.request.id ?? null, now: Date.now() };
}
