// Which entries a caller may read. The chain cannot be changed and outlives runs and projects, so an entry's project is
// worked out from what it says. One whose project cannot be told is hidden from anyone who has a project hidden from them.
import { and, asc, eq, gt, inArray } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { auditEntries } from "@/db/schema/audit";
import { hosts } from "@/db/schema/hosts";
import { runs } from "@/db/schema/runs";
import { formerRuns } from "@/db/schema/traces";
import { amongIds, isId } from "@/db/sql";
import { textAt, valueAt } from "@/lib/present/audit-sentence";
import { ERASING_ACTIONS, type ExportedEntry, erasedBy } from "@/lib/protocol/audit-export";
import { asServer, type Context, type ServerContext } from "@/lib/server/context/context";
import { seesEveryProject, seesProject } from "@/lib/server/context/scope";
import { type StoredEntry, selectEntries } from "./entries";

/**
 * An entry with one of these nouns that names no project is about the installation. A price is not among them, since its
 * model may be one that only a hidden project uses.
 */
const INSTALLATION_NOUNS = "person invitation device pairing token destination address backup".split(" ");

const IN_ORDER = asc(auditEntries.seq);

function projectNamesIn({ detail }: ExportedEntry): string[] {
  const several = valueAt(detail, "projects");
  const names = [textAt(detail, "project"), textAt(detail, "preferences.project")];
  return [...names, ...(Array.isArray(several) ? several.map(String) : [])].filter(Boolean);
}

/** By id, the projects of those of these runs, machines and projects that are still there. */
async function projectIdsOf(ctx: ServerContext, given: string[]): Promise<Map<string, string>> {
  const ids = [...new Set(given)].filter(isId);
  const rows = await ctx.db
    .select({ id: runs.id, projectId: runs.projectId })
    .from(runs)
    .where(amongIds(runs.id, ids))
    .unionAll(
      ctx.db
        .select({ id: formerRuns.id, projectId: runs.projectId })
        .from(formerRuns)
        .innerJoin(runs, eq(runs.id, formerRuns.runId))
        .where(amongIds(formerRuns.id, ids)),
    )
    .unionAll(ctx.db.select({ id: hosts.id, projectId: hosts.projectId }).from(hosts).where(amongIds(hosts.id, ids)))
    .unionAll(
      ctx.db.select({ id: projects.id, projectId: projects.id }).from(projects).where(amongIds(projects.id, ids)),
    );
  return new Map(rows.map(({ id, projectId }) => [id, projectId]));
}

const allProjects = (ctx: ServerContext) => ctx.db.select({ id: projects.id, name: projects.name }).from(projects);

/** The entry for a schedule's deletion does not name its project, and the one for its creation does. */
async function creationsOfSchedules(ctx: ServerContext, rows: StoredEntry[]): Promise<Map<string, ExportedEntry>> {
  const ids = rows.flatMap(({ entry }) => (entry.action === "schedule.deleted" ? entry.subject : []));
  if (ids.length === 0) return new Map();
  const which = and(eq(auditEntries.action, "schedule.created"), inArray(auditEntries.subject, ids));
  return new Map((await selectEntries(ctx, which, IN_ORDER)).map(({ entry }) => [entry.subject, entry]));
}

export type EntryFilter = (rows: StoredEntry[]) => Promise<StoredEntry[]>;

/** Null for a caller from whom nothing is hidden. */
export async function entryFilter(ctx: Context): Promise<EntryFilter | null> {
  const { caller } = ctx;
  if (caller.kind === "server" || (caller.kind === "person" && caller.role === "owner")) return null;
  const server = asServer(ctx);
  const deletions = (await selectEntries(server, eq(auditEntries.action, "project.deleted"), IN_ORDER)).map(
    ({ entry: { seq, detail } }) => ({ seq, name: textAt(detail, "project"), hidden: valueAt(detail, "restricted") }),
  );
  if (seesEveryProject(caller) && !deletions.some(({ hidden }) => hidden)) return null;
  const idsByName = new Map((await allProjects(server)).map(({ id, name }) => [name, id]));
  const sees = (projectId: string | undefined) => projectId !== undefined && seesProject(caller, projectId);

  /** A name can be used again, so it means the first project of that name that was deleted afterwards, if any was. */
  function seesNamed(name: string, seq: number): boolean {
    const deletion = deletions.find((one) => one.name === name && one.seq >= seq);
    return deletion ? !deletion.hidden : sees(idsByName.get(name));
  }

  /** An entry whose detail was erased goes with the entry that accounts for that. */
  const erasedInHidden = new Set<number>();
  let erasuresReadTo = 0;
  async function readErasures(): Promise<void> {
    const newer = and(inArray(auditEntries.action, ERASING_ACTIONS), gt(auditEntries.seq, erasuresReadTo));
    for (const { entry } of await selectEntries(server, newer, IN_ORDER)) {
      erasuresReadTo = entry.seq;
      if (seesNamed(textAt(entry.detail, "project"), entry.seq)) continue;
      for (const seq of erasedBy(entry)) erasedInHidden.add(seq);
    }
  }

  return async (rows) => {
    if (rows.some(({ entry }) => entry.detail === null)) await readErasures();
    const creations = await creationsOfSchedules(server, rows);
    const projectIds = await projectIdsOf(
      server,
      rows.map(({ entry, runId }) => runId ?? entry.subject),
    );
    return rows.filter(({ entry, runId }) => {
      if (entry.detail === null) return !erasedInHidden.has(entry.seq);
      if (runId) return sees(projectIds.get(runId));
      const names = projectNamesIn(creations.get(entry.subject) ?? entry);
      if (names.length > 0) return names.every((name) => seesNamed(name, entry.seq));
      return INSTALLATION_NOUNS.includes(entry.action.split(".")[0] ?? "") || sees(projectIds.get(entry.subject));
    });
  };
}
