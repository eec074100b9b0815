import { and, eq, inArray, isNull, or } from "drizzle-orm";
import { destinations } from "@/db/schema/notify";
import { outbox } from "@/db/schema/outbox";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import { getsNoticesOf, type ProjectSettings } from "@/lib/protocol/projects";
import type { Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { refusedField } from "@/lib/server/platform/problem";
import { resendOpenNotices } from "./resend";

type Settings = Partial<ProjectSettings>;

/** Once a project's settings have changed, sends what still waits in it to the shared destinations that may now get it. */
export async function followSharedDestinations(tx: Tx, projectId: string, before: Settings, after: Settings) {
  const shared = await tx.db.select({ id: destinations.id }).from(destinations).where(isNull(destinations.sessionId));
  const ids = shared.map(({ id }) => id);
  // One that was removed since it was allowed is no mistake of the caller's.
  const unknown = after.sharedDestinations?.find((id) => !ids.includes(id) && !before.sharedDestinations?.includes(id));
  if (unknown) {
    const message = `There is no ntfy, Slack or webhook destination with the id ${unknown}.`;
    throw refusedField(422, "unknown_destination", { field: "sharedDestinations", code: "unknown", message });
  }
  const allowed = ids.filter((id) => getsNoticesOf(after, id) && !getsNoticesOf(before, id));
  if (allowed.length === 0) return;
  const itsRuns = tx.db
    .select({ id: runs.id })
    .from(runs)
    .where(and(projectInScope(tx, runs.projectId), eq(runs.projectId, projectId)));
  const notices = or(inArray(outbox.runId, itsRuns), eq(outbox.projectId, projectId));
  await resendOpenNotices(tx, { destinations: amongIds(destinations.id, allowed), notices });
}
