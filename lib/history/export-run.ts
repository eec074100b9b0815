import { sql } from "drizzle-orm";
import { db } from "@/db/database";
import { runs } from "@/db/schema/runs";
import type { Person } from "@/lib/access/caller";
import type { LogEntry, LogPlace } from "@/lib/diagnosis/log";
import { mapTexts } from "@/lib/protocol/json";
import type { Related } from "@/lib/protocol/present/timeline";
import type { Run } from "@/lib/protocol/runs";
import { maskSecrets } from "@/lib/protocol/secrets";
import { descendantsOf } from "@/lib/runs/family";
import { readEntries } from "@/lib/runs/log/entries";
import { readMarks } from "@/lib/runs/wrong-verdicts";
import { relatedTo } from "./related";

const PAGE = 200;
const BOOKKEEPING: ReadonlySet<string> = new Set(["clock", "descendant.edited"]);

const iso = (at: number) => new Date(at).toISOString();

/** The server's lines have `of` and no `run`, so that no event of an agent can pass for one. */
function recordOf(key: string, entry: LogEntry, related: Related, wrong: Map<string, string>): object {
  const { id, at, receivedAt } = entry;
  if (entry.origin === "event") {
    const mark = wrong.has(id) && { markedWrong: wrong.get(id) };
    return { ...entry.body, run: key, id, at: iso(at), receivedAt: iso(receivedAt), ...mark };
  }
  const note = entry.body;
  const full = {
    ...(note.type === "request.opened" && { request: related.requests.get(note.request) ?? note.request }),
    ...(note.type === "directive.sent" && { directive: related.directives.get(note.directive) ?? note.directive }),
  };
  return { ...note, ...mapTexts(full, maskSecrets), type: `x_loopwatch.${note.type}`, of: key, at: iso(receivedAt) };
}

/** The logs of a run and its descendants as JSON Lines, each in its order. */
export async function* exportRun(person: Person, run: Run): AsyncGenerator<string> {
  const descendants = await db()
    .select({ id: runs.id, key: runs.key })
    .from(runs)
    .where(sql`${runs.id} in ${descendantsOf(run.id)} and ${runs.id} <> ${run.id}::uuid`)
    .orderBy(runs.createdAt);
  for (const { id, key } of [run, ...descendants]) {
    const wrong = new Map((await readMarks(db(), id)).map(({ verdict, note }) => [verdict.id, note]));
    for (let after: LogPlace | null = null; ; ) {
      const entries: LogEntry[] = await readEntries(db(), id, { after, limit: PAGE });
      const related = await relatedTo(person, entries);
      yield entries
        .filter(({ origin, body }) => origin === "event" || !BOOKKEEPING.has(body.type))
        .map((entry) => `${JSON.stringify(recordOf(key, entry, related, wrong))}\n`)
        .join("");
      after = entries[PAGE - 1] ?? null;
      if (!after) break;
    }
  }
}
