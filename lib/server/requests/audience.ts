// Who may decide a request, and to whom it has been put. Being asked gives no right, and not being asked takes none away.

import type { requests } from "@/db/schema/requests";
import { hasRole, type Member } from "@/lib/protocol/access";
import type { AskedOf } from "@/lib/protocol/requests";
import type { Caller } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { hasRoleIn, peopleWithAccess } from "@/lib/server/context/project-roles";

type Routing = Pick<typeof requests.$inferSelect, "approvers" | "runOwnerId">;
type Deadlines = Pick<typeof requests.$inferSelect, "escalatesAt" | "escalatedAt" | "expiresAt">;

export interface Audience {
  /** Who is told when it opens. */
  first: Member[];
  /** Who is told when it has waited too long. Approvers are told again, since nobody else may decide. */
  later: Member[];
  /** It names approvers, and none of them may decide. It is then put to the owners, who can change that. */
  stranded: boolean;
}

const isReviewer = ({ role }: Member) => hasRole(role, "reviewer");

/** A run's owner, if they may decide in the project that these are the people of. */
export const decidingOwner = (ownerId: string | null, people: Member[]) =>
  people.find((person) => person.id === ownerId && isReviewer(person));

/** Whether it is put to particular people, and not to everybody at once. */
export const isAddressed = ({ approvers, runOwnerId }: Routing) => approvers !== null || runOwnerId !== null;

export const isAmongApprovers = ({ approvers }: Routing, { email }: Pick<Member, "email">) =>
  approvers === null || approvers.includes(email);

export const mayDecide = (caller: Caller, row: Routing, projectId: string) =>
  caller.kind === "person" && hasRoleIn(caller, projectId, "reviewer") && isAmongApprovers(row, caller);

/** `people` are those with access to its project, with their roles there. */
export function audienceOf(row: Routing, people: Member[]): Audience {
  if (!isAddressed(row)) return { first: people, later: [], stranded: false };
  const deciders = people.filter((person) => isReviewer(person) && isAmongApprovers(row, person));
  const ownsRun = ({ id }: Member) => id === row.runOwnerId;
  if (!row.approvers) {
    return { first: deciders.filter(ownsRun), later: deciders.filter((one) => !ownsRun(one)), stranded: false };
  }
  const stranded = deciders.length === 0;
  const told = stranded ? people.filter((person) => person.role === "owner" || ownsRun(person)) : deciders;
  return { first: told, later: told, stranded };
}

/** Reads each project's people once. It keeps them, so use it for one piece of work only. */
export function peopleReader(ctx: Context): (projectId: string) => Promise<Member[]> {
  const read = new Map<string, Promise<Member[]>>();
  return (projectId) => {
    const people = read.get(projectId) ?? peopleWithAccess(ctx, projectId);
    read.set(projectId, people);
    return people;
  };
}

const strandedText = (approvers: string[]) =>
  `Nobody can decide this request. None of its approvers (${approvers.join(", ")}) is a reviewer or an owner in this project.`;

export const EVERYONE: AskedOf = { to: "everyone", people: [], escalatesAt: null, escalatedAt: null, problem: null };

/** Of a pending request that is addressed. */
export function describeAudience(row: Routing & Deadlines, people: Member[]): AskedOf {
  const { first, later, stranded } = audienceOf(row, people);
  const { approvers, escalatesAt, escalatedAt, expiresAt } = row;
  const willEscalate = later.length > 0 && escalatesAt && !(expiresAt && expiresAt <= escalatesAt);
  return {
    to: approvers ? "approvers" : escalatedAt || first.length === 0 ? "everyone" : "owner",
    people: stranded ? [] : first.map(({ name, email }) => ({ name, email })),
    escalatesAt: willEscalate ? escalatesAt.toISOString() : null,
    escalatedAt: (later.length > 0 && escalatedAt?.toISOString()) || null,
    problem: stranded && approvers ? strandedText(approvers) : null,
  };
}
