// Who a notice is for, and whether a destination is one of them. It is judged when the notice is queued, and again when it is sent.

import { eq, isNotNull } from "drizzle-orm";
import { people, sessions } from "@/db/schema/access";
import { destinations } from "@/db/schema/notify";
import { amongIds } from "@/db/sql";
import type { Member } from "@/lib/protocol/access";
import type { NoticeKind } from "@/lib/protocol/notify";
import { getsNoticesOf, type ProjectSettings } from "@/lib/protocol/projects";
import type { ServerContext } from "@/lib/server/context/context";
import { audienceOf, decidingOwner, isAddressed } from "@/lib/server/requests/audience";
import type { RequestRow } from "@/lib/server/requests/read";

export interface Recipients {
  /** The people whose devices get it. */
  people: Member[];
  /** It is for them by name, so Slack mentions them. */
  byName: boolean;
  /** Its project's, which say what a shared destination gets. */
  settings: Partial<ProjectSettings>;
}

/** Who reads a destination: one person for a device, and anyone at all for ntfy, Slack or a webhook. */
export type Reader = { kind: "device"; personId: string | null } | { kind: "shared"; destinationId: string };

type Project = { people: Member[]; settings: Partial<ProjectSettings> };

export function recipientsOfRequest(kind: NoticeKind, request: RequestRow, { people, settings }: Project): Recipients {
  const { first, later } = audienceOf(request, people);
  const soFar = request.escalatedAt ? [...new Set([...first, ...later])] : first;
  const told = kind === "escalation" ? later : kind === "reminder" ? soFar : first;
  return { people: told, byName: isAddressed(request), settings };
}

/** For all other news. That of a run whose owner may not act on it goes to everybody, as if it had none. */
export function recipientsOfRun(ownerId: string | null, { people, settings }: Project): Recipients {
  const owner = decidingOwner(ownerId, people);
  return { people: owner ? [owner] : people, byName: false, settings };
}

export async function readersOf(ctx: ServerContext, destinationIds: string[]): Promise<Map<string, Reader>> {
  const rows = await ctx.db
    .select({ id: destinations.id, sessionId: destinations.sessionId, personId: sessions.personId })
    .from(destinations)
    .leftJoin(sessions, eq(sessions.id, destinations.sessionId))
    .where(amongIds(destinations.id, destinationIds));
  return new Map(
    rows.map(({ id, sessionId, personId }) => [
      id,
      sessionId ? { kind: "device", personId } : { kind: "shared", destinationId: id },
    ]),
  );
}

/** A destination that has just been removed is nobody's. */
export const readerOf = async (ctx: ServerContext, id: string): Promise<Reader> =>
  (await readersOf(ctx, [id])).get(id) ?? { kind: "device", personId: null };

/** Why this reader does not get the notice, or null if they do. */
export function whyWithheld({ people, settings }: Recipients, reader: Reader): string | null {
  if (reader.kind === "device")
    return people.some(({ id }) => id === reader.personId) ? null : "It is for someone else.";
  if (getsNoticesOf(settings, reader.destinationId)) return null;
  return "Its project is restricted. An owner can allow this destination under Settings, Projects, Who is asked.";
}

/** By the id of each person who has given one. */
export async function slackMemberIds(ctx: ServerContext): Promise<Map<string, string | null>> {
  const { id, slackMemberId } = people;
  const rows = await ctx.db.select({ id, slackMemberId }).from(people).where(isNotNull(slackMemberId));
  return new Map(rows.map((row) => [row.id, row.slackMemberId]));
}
