// What Now, its counts and its queues hold for one person: Mine, or All.
import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { members, people, projects } from "@/db/schema/access";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { hasRole, ROLES, type Role } from "@/lib/protocol/access";

/** `hasRoleIn`, for a person and a project that a query names. */
export function holdsRole(personId: SQLWrapper, projectId: SQLWrapper, needed: Role): SQL {
  return sql`exists (
    select from ${people} as holder join ${projects} as held on held.id = ${projectId}
    left join ${members} as seat on seat.person_id = holder.id and seat.project_id = held.id
    where holder.id = ${personId} and case
      when holder.role = 'owner' then holder.role
      when held.settings ->> 'restricted' = 'true' then seat.role
      else coalesce(seat.role, holder.role) end in ${ROLES.filter((role) => hasRole(role, needed))})`;
}

/** Whether something is this person's or nobody's. An owner who lacks `role` in its project counts as nobody. */
export function isTheirsOrNobodys(personId: string, thing: { ownerId: SQLWrapper; projectId: SQLWrapper }, role: Role) {
  const { ownerId, projectId } = thing;
  return sql`(${ownerId} is null or ${ownerId} = ${personId}::uuid or not ${holdsRole(ownerId, projectId, role)})`;
}

/** Chooses among `runs`. One whose owner may not decide is everyone's, or it would wait with nobody looking. */
export const isMyRun = (personId: string) => isTheirsOrNobodys(personId, runs, "reviewer");

/**
 * Chooses among `requests` those that have been put to this person, with no need to join `runs`. It is `audienceOf` in
 * lib/server/requests, as a condition.
 */
export function isMyRequest(personId: string): SQL {
  const itsRun = { ownerId: sql`its_run.owner_id`, projectId: sql`its_run.project_id` };
  const me = sql`${personId}::uuid`;
  const reviews = holdsRole(me, itsRun.projectId, "reviewer");
  const myEmail = sql`(select to_jsonb(named.email) from ${people} as named where named.id = ${me})`;
  return sql`exists (select from ${runs} as its_run where its_run.id = ${requests.runId} and case
    when ${requests.hold} = 'budget' then true
    when ${requests.approvers} is null
      then ${isTheirsOrNobodys(personId, itsRun, "reviewer")} or (${requests.escalatedAt} is not null and ${reviews})
    when ${requests.stranded} then ${itsRun.ownerId} = ${me} or ${holdsRole(me, itsRun.projectId, "owner")}
    else ${requests.approvers}::jsonb @> ${myEmail} and ${reviews} end)`;
}

const showsAll = (personId: string) =>
  sql`exists (select from ${people} as chooser where chooser.id = ${personId}::uuid and chooser.now_shows = 'all')`;

/** The runs that follow from a person's choice of Mine or All. */
export const runsShownTo = (personId: string) => sql`(${showsAll(personId)} or ${isMyRun(personId)})`;

/** The requests that follow from a person's choice of Mine or All. */
export const requestsShownTo = (personId: string) => sql`(${showsAll(personId)} or ${isMyRequest(personId)})`;
