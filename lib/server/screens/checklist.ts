import { and, eq, isNotNull, isNull, type SQL, sql } from "drizzle-orm";
import { projects, sessions } from "@/db/schema/access";
import { hosts } from "@/db/schema/hosts";
import { destinations } from "@/db/schema/notify";
import { runLog, runs } from "@/db/schema/runs";
import type { Checklist } from "@/lib/present/checklist";
import { ASK_HARNESS, VERIFY_HARNESS } from "@/lib/present/run";
import { isPhone } from "@/lib/server/access/device-name";
import { isInForce } from "@/lib/server/access/sessions";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { closeChecklist, isChecklistClosed, isChecklistOffered, offerChecklist } from "@/lib/server/settings/checklist";

/** The demo's runs and imported ones say nothing of what is connected. */
async function hasLiveRun(ctx: Context, where?: SQL): Promise<boolean> {
  const found = await ctx.db
    .select({ id: runs.id })
    .from(runs)
    .innerJoin(projects, eq(projects.id, runs.projectId))
    .where(and(projectInScope(ctx, runs.projectId), eq(projects.demo, false), eq(runs.watched, true), where))
    .limit(1);
  return found.length > 0;
}

/** A person who tries `ask` or `verify` has connected no agent yet. */
const isAgents = sql`coalesce(${runs.summary} ->> 'harness', '') not in (${ASK_HARNESS}, ${VERIFY_HARNESS})`;

/** Checks are saved on the agent's machine, so the server learns of one by its first verdict. */
function hasVerdict(): SQL {
  return sql`exists (select from ${runLog} where ${runLog.runId} = ${runs.id} and ${runLog.type} = 'verdict')`;
}

async function hasHost(ctx: Context): Promise<boolean> {
  const found = await ctx.db
    .select({ id: hosts.id })
    .from(hosts)
    .innerJoin(projects, eq(projects.id, hosts.projectId))
    .where(and(projectInScope(ctx, hosts.projectId), eq(projects.demo, false)))
    .limit(1);
  return found.length > 0;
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
  const hasRun = await hasLiveRun(ctx);
  if (!(await isChecklistOffered(ctx))) {
    // An upgraded installation that agents report to is set up as its owner wants it.
    if (hasRun) return null;
    await offerChecklist(ctx);
  }
  const steps = {
    agent: (await hasHost(ctx)) || (await hasLiveRun(ctx, isAgents)),
    check: hasRun && (await hasLiveRun(ctx, hasVerdict())),
    ...(await phoneSteps(ctx)),
  };
  if (Object.values(steps).includes(false)) return steps;
  await closeChecklist(ctx, ctx.caller.id);
  return null;
}
