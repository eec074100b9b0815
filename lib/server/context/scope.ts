// Which projects a caller may see. Every query of a project's data has one of these conditions, which `npm run lint` checks.
import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import { hasRole } from "@/lib/protocol/access";
import type { Caller } from "./caller";
import type { Context } from "./context";
import { hasRoleIn } from "./project-roles";

/** Projects by their ids, sorted. */
export type Scope = { only: string[] } | { except: string[] };

/** The one place that decides it. */
export function scopeOf(caller: Caller): Scope {
  switch (caller.kind) {
    case "server":
      return { except: [] };
    case "person": {
      const needed = caller.actingAs ?? "viewer";
      const ids = Object.keys(caller.projectRoles).sort();
      return hasRole(caller.role, needed)
        ? { except: ids.filter((id) => !hasRoleIn(caller, id, needed)) }
        : { only: ids.filter((id) => hasRoleIn(caller, id, needed)) };
    }
    case "agent":
      return { only: [caller.projectId] };
    case "anonymous":
      return { only: [] };
  }
}

export function seesEveryProject(caller: Caller): boolean {
  const scope = scopeOf(caller);
  return "except" in scope && scope.except.length === 0;
}

export function seesProject(caller: Caller, projectId: string): boolean {
  const scope = scopeOf(caller);
  return "only" in scope ? scope.only.includes(projectId) : !scope.except.includes(projectId);
}

const listOf = (ids: string[]) =>
  sql.join(
    ids.map((id) => sql`${id}::uuid`),
    sql`, `,
  );

/** Whether the caller may see the project whose id is in this column. */
export function projectInScope({ caller }: Context, projectId: SQLWrapper): SQL {
  const scope = scopeOf(caller);
  if ("only" in scope) return scope.only.length > 0 ? sql`${projectId} in (${listOf(scope.only)})` : sql`false`;
  return scope.except.length > 0 ? sql`${projectId} not in (${listOf(scope.except)})` : sql`true`;
}

/** Whether the caller may see the run whose id is in this column. For a query that does not join `runs`. */
export function runInScope(ctx: Context, runId: SQLWrapper): SQL {
  if (seesEveryProject(ctx.caller)) return sql`true`;
  return sql`exists (select from ${runs} as scoped where scoped.id = ${runId} and ${projectInScope(ctx, sql`scoped.project_id`)})`;
}
