// To whom a request goes first, and for how long.

import { and, eq, inArray, isNotNull, isNull, or, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { escalationMinutes, type ProjectSettings } from "@/lib/protocol/projects";
import type { Tx } from "@/lib/server/context/context";
import { peopleWithAccess } from "@/lib/server/context/project-roles";
import { projectInScope } from "@/lib/server/context/scope";
import { MINUTE_MS } from "@/lib/values/durations";
import { audienceOf, decidingOwner } from "./audience";

type Unrouted = Pick<typeof requests.$inferInsert, "runId" | "asked" | "hold">;

/** Nobody else can answer a prompt at its owner's terminal, so that never escalates. */
function deadlineFor(createdAt: Date, settings: Partial<ProjectSettings>, terminalOnly = false): Date | null {
  const minutes = escalationMinutes(settings);
  return minutes === null || terminalOnly ? null : new Date(createdAt.getTime() + minutes * MINUTE_MS);
}

/** The columns that say to whom a new request is put, and until when. */
export async function routeRequest(tx: Tx, { runId, asked, hold }: Unrouted, createdAt: Date) {
  // A budget pauses everybody's runs, whichever one its request is filed under.
  if (hold === "budget") return {};
  const [run] = await tx.db
    .select({ ownerId: runs.ownerId, projectId: runs.projectId, settings: projects.settings })
    .from(runs)
    .innerJoin(projects, eq(projects.id, runs.projectId))
    .where(and(projectInScope(tx, runs.projectId), eq(runs.id, runId)));
  if (!run) throw new Error("The request's run was not found.");
  const approvers = asked.approvers ?? null;
  if (!approvers && !run.ownerId) return {};
  const people = await peopleWithAccess(tx, run.projectId);
  const runOwnerId = decidingOwner(run.ownerId, people)?.id ?? null;
  if (!approvers && !runOwnerId) return {};
  const escalatesAt = deadlineFor(createdAt, run.settings, asked.terminalOnly);
  return { approvers, runOwnerId, escalatesAt, stranded: audienceOf({ approvers, runOwnerId }, people).stranded };
}

/** Gives a project's waiting requests the time that it now sets, counted from when each was asked. */
export async function rescheduleEscalations(tx: Tx, projectId: string, settings: Partial<ProjectSettings>) {
  const minutes = escalationMinutes(settings);
  const inProject = tx.db
    .select({ id: runs.id })
    .from(runs)
    .where(and(projectInScope(tx, runs.projectId), eq(runs.projectId, projectId)));
  const waits = and(eq(requests.status, "pending"), isNull(requests.escalatedAt));
  const isRemote = sql`${requests.asked} ->> 'terminalOnly' is distinct from 'true'`;
  const isAddressed = or(isNotNull(requests.approvers), isNotNull(requests.runOwnerId));
  const escalatesAt = minutes === null ? null : sql`${requests.createdAt} + ${minutes}::float8 * interval '1 minute'`;
  await tx.db
    .update(requests)
    .set({ escalatesAt })
    .where(and(waits, isAddressed, isRemote, inArray(requests.runId, inProject)));
}
