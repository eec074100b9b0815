import { and, eq, sql } from "drizzle-orm";
import { runLog } from "@/db/schema/runs";
import type { LastWords } from "@/lib/present/run-parts";
import { knownEvent } from "@/lib/protocol/events";
import { evidenceLink } from "@/lib/protocol/fields";
import type { Context } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { comparePlace, readEntries } from "@/lib/server/runs/entries";

/** Evidence is looked for among this many of the latest entries, so that a long turn costs no more than a short one. */
const SEARCHED = 200;
const MOST_EVIDENCE = 8;

const isPrompt = sql`coalesce(${runLog.body} ->> 'role', 'agent') = 'user'`;

export async function readLastWords(ctx: Context, runId: string): Promise<LastWords> {
  const latestMessage = async (which = sql`not ${isPrompt} and ${runLog.body} ->> 'text' <> ''`) => {
    const where = and(eq(runLog.type, "message"), which);
    return (await readEntries(ctx, runId, { after: null, limit: 1, newestFirst: true, where })).at(0);
  };
  const [said, prompt] = await Promise.all([latestMessage(), latestMessage(isPrompt)]);
  const rows = await ctx.db
    .select({
      evidence: sql<string | null>`case when ${runLog.type} in ('message', 'tool.finished') and not ${runLog.superseded}
        then (${runLog.body} -> 'evidence')::text end`,
    })
    .from(runLog)
    .where(and(runInScope(ctx, runLog.runId), eq(runLog.runId, runId), prompt && comparePlace(runLog, ">", prompt)))
    .orderBy(sql`${runLog.at} desc, ${runLog.seq} desc, ${runLog.n} desc`)
    .limit(SEARCHED);
  const given = rows
    .toReversed()
    .flatMap(({ evidence }) => evidenceLink.array().safeParse(JSON.parse(evidence ?? "[]")).data ?? []);
  const distinct = new Map(given.map((entry) => [entry.attachment ?? entry.url ?? entry.label, entry]));
  const { data: message } = knownEvent.safeParse(said?.body);
  return {
    text: message?.type === "message" ? message.text : null,
    evidence: [...distinct.values()].slice(-MOST_EVIDENCE),
  };
}
