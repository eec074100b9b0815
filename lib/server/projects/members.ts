import { and, eq, type SQL } from "drizzle-orm";
import { members, people, projects } from "@/db/schema/access";
import { isId } from "@/db/sql";
import type { MemberRole, ProjectMember } from "@/lib/protocol/access";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { changingRoles } from "@/lib/server/live/access-changes";
import { CHANGED } from "@/lib/server/platform/bus";
import { HttpError } from "@/lib/server/platform/problem";

const personColumns = { id: people.id, name: people.name, email: people.email };

const projectCalled = (ctx: Context, name: string) =>
  ctx.db
    .select({ id: projects.id })
    .from(projects)
    .where(and(projectInScope(ctx, projects.id), eq(projects.name, name)));

/** The members of every project that the caller sees, or of those that `which` chooses. */
export function selectMembers(ctx: Context, which?: SQL): Promise<ProjectMember[]> {
  return ctx.db
    .select({ ...personColumns, project: projects.name, role: members.role })
    .from(members)
    .innerJoin(people, eq(people.id, members.personId))
    .innerJoin(projects, eq(projects.id, members.projectId))
    .where(and(projectInScope(ctx, members.projectId), which))
    .orderBy(people.createdAt, people.id);
}

/** Null if there is no such project. */
export async function listMembers(ctx: Context, project: string): Promise<ProjectMember[] | null> {
  const [found] = await projectCalled(ctx, project);
  return found ? selectMembers(ctx, eq(members.projectId, found.id)) : null;
}

/** Locks the project, so that changes to its members are audited in the order that they took effect. */
async function findMembership(tx: Tx, project: string, personId: string) {
  const [found] = await projectCalled(tx, project).for("no key update");
  if (!found) throw new HttpError(404, "not_found", `There is no project "${project}".`);
  const [person] = isId(personId) ? await tx.db.select(personColumns).from(people).where(eq(people.id, personId)) : [];
  if (!person) throw new HttpError(404, "not_found", "There is no such person. GET /api/v1/people lists their ids.");
  const which = and(eq(members.projectId, found.id), eq(members.personId, person.id));
  const [member] = await selectMembers(tx, which);
  return { projectId: found.id, person, member, which };
}

/** An owner may be a member too, which counts once they are no longer an owner. */
export function setMember(ctx: Context<Person>, project: string, personId: string, role: MemberRole) {
  return transact(ctx, "main", async (tx): Promise<ProjectMember> => {
    const { projectId, person, member } = await findMembership(tx, project, personId);
    if (member?.role === role) return member;
    await changingRoles(tx, async () => {
      await tx.db
        .insert(members)
        .values({ projectId, personId, role })
        .onConflictDoUpdate({ target: [members.personId, members.projectId], set: { role } });
    });
    tx.announce(CHANGED);
    const detail = { project, name: person.name, email: person.email, before: member?.role, after: role };
    const action = member ? "member.role_changed" : "member.added";
    recordAudit(tx, { action, actor: tx.caller, subject: person.id, detail });
    return { ...person, project, role };
  });
}

/** Null if they are no member. */
export function removeMember(ctx: Context<Person>, project: string, personId: string) {
  return transact(ctx, "main", async (tx): Promise<ProjectMember | null> => {
    const { member, which } = await findMembership(tx, project, personId);
    if (!member) return null;
    await changingRoles(tx, async () => {
      await tx.db.delete(members).where(which);
    });
    tx.announce(CHANGED);
    const detail = { project, name: member.name, email: member.email, role: member.role };
    recordAudit(tx, { action: "member.removed", actor: tx.caller, subject: member.id, detail });
    return member;
  });
}
