import { and, eq, isNotNull, isNull, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { projects, sessions } from "@/db/schema/access";
import { hosts } from "@/db/schema/hosts";
import { destinations } from "@/db/schema/notify";
import { runLog, runs } from "@/db/schema/runs";
import { anyRow, rowsOf } from "@/db/sql";
import type { Checklist } from "@/lib/present/checklist";
import { ASK_HARNESS, VERIFY_HARNESS } from "@/lib/present/run";
import { isPhone } from "@/lib/server/access/device-name";
import { isInForce } from "@/lib/server/access/sessions";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { closeChecklist, isChecklistClosed, isChecklistOffered, offerChecklist } from "@/lib/server/settings/checklist";

/** A person who tries `ask` or `verify` has connected no agent yet. */
const isAgents = sql`coalesce(${runs.summary} ->> 'harness', '') not in (${ASK_HARNESS}, ${VERIFY_HARNESS})`;

const LATEST_RUNS = 200;

/**
 * Checks are saved on the agent's machine, so the server learns of one by a verdict in one of the latest runs.
 * Counted, because for `exists` the planner may scan the whole log in the hope of an early match.
 */
const hasVerdict = (among: SQL) => sql`exists (
  select from (select ${runs.id} from ${runs} where ${among} order by ${runs.activeAt} desc limit ${LATEST_RUNS}) as latest
  where (select count(*) from ${runLog} where ${runLog.runId} = latest.id and ${runLog.type} = 'verdict') > 0)`;

/** The demo's runs and imported ones say nothing of what is connected. */
async function agentSteps(ctx: Context) {
  const isReal = (projectId: SQLWrapper) =>
    sql`${projectInScope(ctx, projectId)} and ${projectId} in (select id from ${projects} where not demo)`;
  const isLive = sql`${isReal(runs.projectId)} and ${runs.watched}`;
  const liveRun = (where = sql`true`) => anyRow(runs, sql`${isLive} and ${where}`);
  const [steps] = await rowsOf<{ hasRun: boolean; agent: boolean; check: boolean }>(
    ctx.db,
    sql`select ${liveRun()} as "hasRun", ${anyRow(hosts, isReal(hosts.projectId))} or ${liveRun(isAgents)} as agent,
      ${hasVerdict(isLive)} as "check"`,
  );
  return steps ?? { hasRun: false, agent: false, check: false };
}

async function phoneSteps(ctx: Context<Person>): Promise<Pick<Checklist, "phone" | "push">> {
  const [browsers, reached] = await Promise.all([
    ctx.db
      .select()
      .from(sessions)
      .where(and(eq(sessions.personId, ctx.caller.id), isInForce(ctx))),
    ctx.db
      .select()
      .from(destinations)
      .where(and(isNotNull(destinations.lastSentAt), isNull(destinations.deadAt))),
  ]);
  const phones = browsers.filter(({ userAgent }) => isPhone(userAgent));
  return {
    phone: phones.length > 0,
    push: reached.some(
      ({ sessionId, address }) => address.channel === "ntfy" || phones.some(({ id }) => id === sessionId),
    ),
  };
}

/** Null for anyone but an owner, and for good once it is done or hidden: a phone that is signed out does not bring it back. */
export async function readChecklist(ctx: Context<Person>): Promise<Checklist | null> {
  if (ctx.caller.role !== "owner" || (await isChecklistClosed(ctx, ctx.caller.id))) return null;
  const [{ hasRun, ...ofAgents }, isOffered] = await Promise.all([agentSteps(ctx), isChecklistOffered(ctx)]);
  if (!isOffered) {
    // An upgraded installation that agents report to is set up as its owner wants it.
    if (hasRun) return null;
    await offerChecklist(ctx);
  }
  const steps = { ...ofAgents, ...(await phoneSteps(ctx)) };
  if (Object.values(steps).includes(false)) return steps;
  await closeChecklist(ctx, ctx.caller.id);
  return null;
}
