import { type SQL, sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";

// "union" drops repeats, so these end even if two racing transactions managed to close a cycle.

/** A subquery of the ids of a run's children, theirs, and so on. */
export function descendantsOf(runId: string): SQL {
  return sql`(with recursive family(id) as (
    select id from ${runs} where parent_id = ${runId}::uuid
    union select child.id from ${runs} as child join family on child.parent_id = family.id
  ) select id from family)`;
}

/** A subquery of the ids of a run, its parent, and so on. */
export function selfAndAncestorsOf(runId: string): SQL {
  return sql`(with recursive family(id) as (
    select ${runId}::uuid
    union select child.parent_id from ${runs} as child join family on child.id = family.id where child.parent_id is not null
  ) select id from family)`;
}
