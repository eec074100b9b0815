import { and, inArray, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import { getsNoticesOf } from "@/lib/protocol/projects";
import type { ServerContext } from "@/lib/server/context/context";
import { holdsRole, requestsShownTo } from "@/lib/server/owners/mine";
import { countPending } from "@/lib/server/requests/read";
import type { Reader } from "./recipients";

async function projectsOpenTo(ctx: ServerContext, reader: Reader): Promise<string[]> {
  const { id, settings } = projects;
  const all = ctx.db.select({ id, settings }).from(projects);
  const open =
    reader.kind === "shared"
      ? (await all).filter((project) => getsNoticesOf(project.settings, reader.destinationId))
      : await all.where(holdsRole(sql`${reader.personId}::uuid`, id, "viewer"));
  return open.map((project) => project.id);
}

/** The pending requests that a destination may know of. For a device, it is the number on its person's Now tab. */
export async function countWaiting(ctx: ServerContext, reader: Reader): Promise<number> {
  const open = await projectsOpenTo(ctx, reader);
  const openRuns = ctx.db.select({ id: runs.id }).from(runs).where(amongIds(runs.projectId, open));
  const shown = reader.kind === "device" && reader.personId ? requestsShownTo(reader.personId) : undefined;
  return countPending(ctx, and(inArray(requests.runId, openRuns), shown));
}
