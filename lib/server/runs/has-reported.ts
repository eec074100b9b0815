import { sql } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";

/** False for a row of `runs` that exists only because a child named it as its parent. */
export const hasReported = sql<boolean>`(coalesce(${runs.summary} ->> 'eventCount', '0') <> '0'
  or exists (select from ${requests} as asked where asked.run_id = ${runs}.id))`;
