import { sql } from "drizzle-orm";
import { verdicts } from "@/db/schema/runs";
import { amongIds, rowsOf } from "@/db/sql";
import type { Verdict } from "@/lib/protocol/runs";
import type { Context } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { markerOf, readMarks } from "./wrong-verdicts";

const CLAIMS_SHOWN = 200;
const STATUSES = ["rejected", "unproven", "passed"] as const;

/** The latest verdict on a subject, which has its level, judge, evidence and failures. */
export interface Claim extends Verdict {
  subject: string;
  /** `unproven`: it passed, but below the project's minimum level, on no tests, or by a verdict that was marked wrong. */
  status: (typeof STATUSES)[number];
}

export interface Claims {
  items: Claim[];
  /** Of all subjects, also those past the limit. */
  total: number;
  rejected: number;
  unproven: number;
}

/** A claim for each subject of a run's verdicts: rejections first, then unproven ones, each in order of first mention. */
export async function listClaims(ctx: Context, runId: string, limit = CLAIMS_SHOWN): Promise<Claims> {
  const marks = await readMarks(ctx, runId);
  const wrongIds = JSON.stringify(marks.map(({ verdict }) => verdict.id));
  const rows = await rowsOf<{ verdict: string; rank: 0 | 1 | 2 } & Omit<Claims, "items">>(
    ctx.db,
    sql`with latest as (
          select distinct on (verdict ->> 'subject') verdict,
            min(position) over (partition by verdict ->> 'subject') as first
          from ${verdicts}
          where ${runInScope(ctx, verdicts.runId)} and ${amongIds(verdicts.runId, [runId])} and verdict ->> 'subject' is not null
          order by verdict ->> 'subject', position desc),
        ranked as (
          select verdict, first, case
            when verdict ->> 'ok' = 'false' or verdict ->> 'stillFailing' is not null then 0
            when verdict ->> 'belowMinimum' = 'true' or verdict ->> 'markedWrong' is not null
              or verdict ->> 'id' in (select json_array_elements_text(${wrongIds}::text::json))
              or exists (select from json_array_elements(verdict -> 'checks') as one where one ->> 'empty' = 'true') then 1
            else 2 end as rank
          from latest)
        select verdict::text, rank, (count(*) over ())::int as total,
          (count(*) filter (where rank = 0) over ())::int as rejected,
          (count(*) filter (where rank = 1) over ())::int as unproven
        from ranked order by rank, first limit ${limit}`,
  );
  const withMark = markerOf(marks);
  const items = rows.map(({ verdict, rank }): Claim => {
    const latest = withMark(JSON.parse(verdict));
    return { ...latest, subject: latest.subject ?? "", status: STATUSES[rank] };
  });
  const { total = 0, rejected = 0, unproven = 0 } = rows[0] ?? {};
  return { items, total, rejected, unproven };
}
