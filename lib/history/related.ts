import { directives, requests } from "@/db/schema/requests";
import { amongIds } from "@/db/sql";
import type { Person } from "@/lib/access/caller";
import type { LogEntry } from "@/lib/diagnosis/log";
import { selectDirectives } from "@/lib/directives/read";
import type { Related } from "@/lib/protocol/present/timeline";
import { selectRequests } from "@/lib/requests/read";

/** The requests and directives that these entries name. */
export async function relatedTo(person: Person, entries: LogEntry[]): Promise<Related> {
  const notes = entries.flatMap((entry) => (entry.origin === "server" ? [entry.body] : []));
  const requestIds = notes.flatMap((note) => ("request" in note ? [note.request] : []));
  const directiveIds = notes.flatMap((note) => ("directive" in note ? [note.directive] : []));
  const [asked, sent] = await Promise.all([
    requestIds.length > 0
      ? selectRequests(person, { where: amongIds(requests.id, requestIds), limit: notes.length })
      : [],
    directiveIds.length > 0 ? selectDirectives(amongIds(directives.id, directiveIds)) : [],
  ]);
  return {
    requests: new Map(asked.map(({ request }) => [request.id, request])),
    directives: new Map(sent.map((directive) => [directive.id, directive])),
  };
}
