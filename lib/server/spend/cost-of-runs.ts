import { sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import { ownCostUsd, paidByParent } from "./rows";

const anyOwnCostIs = (flag: "estimated" | "partial") =>
  sql`coalesce(bool_or(${runs.summary} -> 'cost' ->> ${flag}::text = 'true' and not ${paidByParent}), false)`;

/** For a query that aggregates `runs`: the columns `usd`, `estimated` and `partial`, of all that they have ever spent. */
export const costOfRuns = sql`sum(${ownCostUsd}) as usd,
  ${anyOwnCostIs("estimated")} as estimated, ${anyOwnCostIs("partial")} as partial`;

/** For a query of `runs`: it has used tools, but neither it nor a child has reported tokens or a cost. */
export const reportsNoUsage = sql`(${runs.usageSource} is null and (${runs.summary} ->> 'toolCalls')::float8 > 0
  and not exists (select from ${runs} as child where child.parent_id = ${runs.id} and child.usage_source is not null))`;
