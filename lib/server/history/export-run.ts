import { and, sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import type { LogEntry, LogPlace } from "@/lib/core/log";
import type { Related } from "@/lib/present/timeline";
import type { Run } from "@/lib/protocol/runs";
import { attachmentIdsOf, readAttachment } from "@/lib/server/attachments/read";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { readEntries } from "@/lib/server/runs/entries";
import { descendantsOf } from "@/lib/server/runs/family";
import { readMarks } from "@/lib/server/runs/wrong-verdicts";
import { isoTimestamp } from "@/lib/text/timestamp";
import { maskJson } from "@/lib/values/mask-json";
import { relatedTo } from "./related";

const PAGE = 200;
const BOOKKEEPING: ReadonlySet<string> = new Set([
  "clock",
  "descendant.edited",
  "descendant.checked",
  "errors.recurred",
  "patch.read",
]);

/** The server's lines have `of` and no `run`, so that no event of an agent can pass for one. */
function recordOf(key: string, entry: LogEntry, related: Related, wrong: Map<string, string>): object {
  const { id, at, receivedAt } = entry;
  if (entry.origin === "event") {
    const mark = wrong.has(id) && { markedWrong: wrong.get(id) };
    return { ...entry.body, run: key, id, at: isoTimestamp(at), receivedAt: isoTimestamp(receivedAt), ...mark };
  }
  const note = entry.body;
  const full = {
    ...(note.type === "request.opened" && { request: related.requests.get(note.request) ?? note.request }),
    ...(note.type === "directive.sent" && { directive: related.directives.get(note.directive) ?? note.directive }),
  };
  return { ...note, ...maskJson(full), type: `x_loopwatch.${note.type}`, of: key, at: isoTimestamp(receivedAt) };
}

/** A line for each attachment that these runs name, with its bytes in base64. */
async function* attachmentLines(ctx: Context<Person>, family: { id: string; key: string }[]): AsyncGenerator<string> {
  const written = new Set<string>();
  for (const run of family) {
    for (const id of await attachmentIdsOf(ctx, run.id)) {
      const file = written.has(id) ? null : await readAttachment(ctx, id, run.id);
      if (!file) continue;
      written.add(id);
      const fields = { id, name: file.name, mediaType: file.type, base64: file.bytes.toString("base64") };
      yield `${JSON.stringify({ type: "x_loopwatch.attachment", of: run.key, ...fields })}\n`;
    }
  }
}

/** The logs of a run and its descendants as JSON Lines, each in its order, and then their attachments. */
export async function* exportRun(ctx: Context<Person>, run: Run): AsyncGenerator<string> {
  const descendants = await ctx.db
    .select({ id: runs.id, key: runs.key })
    .from(runs)
    .where(
      and(
        projectInScope(ctx, runs.projectId),
        sql`${runs.id} in ${descendantsOf(run.id)} and ${runs.id} <> ${run.id}::uuid`,
      ),
    )
    .orderBy(runs.createdAt);
  for (const { id, key } of [run, ...descendants]) {
    const wrong = new Map((await readMarks(ctx, id)).map(({ verdict, note }) => [verdict.id, note]));
    for (let after: LogPlace | null = null; ; ) {
      const entries: LogEntry[] = await readEntries(ctx, id, { after, limit: PAGE });
      const related = await relatedTo(ctx, entries);
      yield entries
        .filter(({ origin, body }) => origin === "event" || !BOOKKEEPING.has(body.type))
        .map((entry) => `${JSON.stringify(recordOf(key, entry, related, wrong))}\n`)
        .join("");
      after = entries[PAGE - 1] ?? null;
      if (!after) break;
    }
  }
  yield* attachmentLines(ctx, [run, ...descendants]);
}
