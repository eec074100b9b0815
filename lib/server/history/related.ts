import { directives, requests } from "@/db/schema/requests";
import { amongIds } from "@/db/sql";
import type { LogEntry } from "@/lib/core/log";
import type { Related } from "@/lib/present/timeline";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { selectDirectives } from "@/lib/server/directives/read";
import { selectRequests } from "@/lib/server/requests/read";

/** The requests and directives that these entries name. */
export async function relatedTo(ctx: Context<Person>, entries: LogEntry[]): Promise<Related> {
  const notes = entries.flatMap((entry) => (entry.origin === "server" ? [entry.body] : []));
  const requestIds = notes.flatMap((note) => ("request" in note ? [note.request] : []));
  const directiveIds = notes.flatMap((note) => ("directive" in note && note.directive ? [note.directive] : []));
  const [asked, sent] = await Promise.all([
    requestIds.length > 0 ? selectRequests(ctx, { where: amongIds(requests.id, requestIds), limit: notes.length }) : [],
    directiveIds.length > 0 ? selectDirectives(ctx, amongIds(directives.id, directiveIds)) : [],
  ]);
  return {
    requests: new Map(asked.map(({ request }) => [request.id, request])),
    directives: new Map(sent.map((directive) => [directive.id, directive])),
  };
}
