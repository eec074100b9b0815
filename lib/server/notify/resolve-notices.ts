import { and, eq, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { hosts } from "@/db/schema/hosts";
import type { outbox } from "@/db/schema/outbox";
import { requests } from "@/db/schema/requests";
import { findings, runLog, runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import { causeKey } from "@/lib/core/state/findings";
import { onlyAsked } from "@/lib/present/run";
import type { Member } from "@/lib/protocol/access";
import type { NoticeKind } from "@/lib/protocol/notify";
import type { ServerContext } from "@/lib/server/context/context";
import { peopleWithAccess } from "@/lib/server/context/project-roles";
import { listHosts } from "@/lib/server/hosts/read";
import { audienceOf, peopleReader } from "@/lib/server/requests/audience";
import type { RequestRow } from "@/lib/server/requests/read";
import { getLapse } from "@/lib/server/schedules/lapses";
import { finishedText, type MessageText, type Occasion, oneLine, readyText, requestText } from "./message-text";
import { mutedAmong } from "./muted-runs";
import { type Recipients, recipientsOfRequest, recipientsOfRun } from "./recipients";

export type OutboxRow = typeof outbox.$inferSelect;

/** What an outbox row means at this moment. */
export interface ResolvedNotice extends MessageText {
  kind: NoticeKind;
  /** The same for each mention of one thing, such as a request and its reminder. */
  key: string;
  group: string | null;
  path: string;
  project: string;
  runId: string | null;
  requestId?: string;
  recipients: Recipients;
  /** False once it was answered, or cleared. */
  open: boolean;
  muted: boolean;
  expiresAt?: Date | null;
  /** Since when a terminal has shown this prompt to someone who is at the desk. */
  atDeskSince?: Date;
  /** How old its cause was when it reached the server, such as from a spool. */
  lateMs?: number;
  /** The same for the run's latest event: small once the sender has caught up. */
  runLateMs?: number;
}

const isAboutRequest = ({ kind }: OutboxRow) => kind === "request" || kind === "escalation" || kind === "reminder";
export const keyOf = (row: OutboxRow) =>
  isAboutRequest(row) ? row.subject : `${row.kind} ${row.runId} ${row.subject}`;

/**
 * How late a run's latest event arrived, in milliseconds. 0 if the one ten minutes before it was just as late: that is a
 * live sender with a slow clock, whereas a backlog catches up.
 */
const lateness = sql<number | null>`(
  select case when abs(latest.late - earlier.late) < 60000 then 0 else latest.late end
  from (select log.at, log.received_at - log.at as late from ${runLog} as log
        where log.run_id = ${runs.id} and log.origin = 'event' order by log.at desc limit 1) as latest
  left join lateral (select log.received_at - log.at as late from ${runLog} as log
        where log.run_id = ${runs.id} and log.origin = 'event' and log.at <= latest.at - 600000
        order by log.at desc limit 1) as earlier on true)`;

async function readFacts(ctx: ServerContext, rows: OutboxRow[]) {
  const runIds = [...new Set(rows.flatMap(({ runId }) => runId ?? []))];
  const requestIds = rows.filter(isAboutRequest).map(({ subject }) => subject);
  const { id, key, summary, parentId, projectId, ownerId } = runs;
  const found = await ctx.db
    .select({
      id,
      key,
      summary,
      parentId,
      projectId,
      ownerId,
      project: projects.name,
      settings: projects.settings,
      lateMs: lateness,
    })
    .from(runs)
    .innerJoin(projects, eq(projects.id, projectId))
    .where(amongIds(id, runIds));
  const projectIds = found.map((run) => run.projectId);
  const peopleOf = peopleReader(ctx);
  return {
    runs: await Promise.all(found.map(async (run) => ({ ...run, people: await peopleOf(run.projectId) }))),
    requests: await ctx.db.select().from(requests).where(amongIds(requests.id, requestIds)),
    findings: await ctx.db
      .select()
      .from(findings)
      .where(and(amongIds(findings.runId, runIds), eq(findings.open, true))),
    hosts: await listHosts(ctx, amongIds(hosts.projectId, projectIds)),
    muted: await mutedAmong(ctx, runIds),
  };
}

function occasionOf({ kind }: OutboxRow, request: RequestRow, people: Member[]): Occasion {
  if (audienceOf(request, people).stranded) return "stranded";
  return kind === "reminder" || kind === "escalation" ? kind : "opened";
}

function resolveRunNotice(
  ctx: ServerContext,
  row: OutboxRow,
  facts: Awaited<ReturnType<typeof readFacts>>,
): ResolvedNotice | null {
  const run = facts.runs.find(({ id }) => id === row.runId);
  if (!run) return null;
  const { id: runId, summary, project } = run;
  const name = oneLine(summary?.title ?? run.key, 70);
  const common = {
    kind: row.kind,
    key: keyOf(row),
    group: row.group,
    project,
    runId,
    muted: facts.muted.has(runId),
    recipients: recipientsOfRun(run.ownerId, run),
  };
  const runLateMs = run.lateMs ?? 0;

  if (isAboutRequest(row)) {
    const request = facts.requests.find(({ id }) => id === row.subject);
    if (!request) return null;
    const { id, asked, status, expiresAt, createdAt } = request;
    const host = facts.hosts.find((one) => one.project === project && one.name === summary?.host);
    const atDesk = asked.terminalOnly && host?.away === false && !summary?.unattended;
    return {
      ...common,
      ...requestText(
        asked,
        summary && onlyAsked(summary) ? project : `${name} · ${project}`,
        expiresAt && expiresAt.getTime() - ctx.clock.now(),
        occasionOf(row, request, run.people),
      ),
      recipients: recipientsOfRequest(row.kind, request, run),
      path: `/requests/${id}`,
      requestId: id,
      open: status === "pending" && !(expiresAt && expiresAt <= ctx.clock.date()),
      expiresAt,
      atDeskSince: atDesk ? createdAt : undefined,
      // An agent asks in the present, but the server may have paused a run over what its backlog said.
      ...(request.hold && { lateMs: runLateMs, runLateMs }),
      // A budget pauses the whole project, whichever run its request is filed under. And whoever muted the run
      // must not keep a decision from the only people who may make it.
      ...((request.hold === "budget" || request.approvers) && { muted: false }),
    };
  }
  const path = `/runs/${runId}`;
  if (!summary) return null;
  if (row.kind === "review") {
    const open = summary.review.status === "ready" && summary.review.at === row.subject;
    return { ...common, ...readyText(name, project, summary), path, runLateMs, open };
  }
  if (row.kind === "finished") {
    return run.parentId || onlyAsked(summary)
      ? null
      : { ...common, ...finishedText(name, project, summary), path, runLateMs, open: summary.outcome !== null };
  }
  const finding = facts.findings.find((one) => one.runId === runId && causeKey(one) === row.subject);
  const lines = [finding?.record.summary ?? "", project];
  const lateMs = Math.max(runLateMs, row.createdAt.getTime() - (finding?.record.raised.at ?? Infinity));
  return {
    ...common,
    title: `Stuck: ${name}`,
    lines,
    path,
    lateMs,
    runLateMs,
    open: summary.alarms.includes(row.subject),
  };
}

async function resolveScheduleNotice(ctx: ServerContext, row: OutboxRow): Promise<ResolvedNotice | null> {
  const lapse = await getLapse(ctx, row.subject);
  if (!lapse) return null;
  const [found] = await ctx.db.select().from(projects).where(eq(projects.name, lapse.project));
  if (!found) return null;
  const recipients = recipientsOfRun(null, { settings: found.settings, people: await peopleWithAccess(ctx, found.id) });
  const { project, open, summary, task } = lapse;
  const title = `${lapse.kind === "missed" ? "Did not start" : "Started more than once"}: ${oneLine(task, 70)}`;
  const about = { kind: row.kind, key: keyOf(row), group: null, runId: null, muted: false };
  return { ...about, title, lines: [summary, project], path: "/", project, open, recipients };
}

/** By the id of its row. A notice is left out if its subject is gone, or is a child run's finish. */
export async function resolveNotices(ctx: ServerContext, rows: OutboxRow[]): Promise<Map<string, ResolvedNotice>> {
  const all = new Map<string, ResolvedNotice>();
  if (rows.length === 0) return all;
  const facts = await readFacts(ctx, rows);
  for (const row of rows) {
    const notice = row.kind === "schedule" ? await resolveScheduleNotice(ctx, row) : resolveRunNotice(ctx, row, facts);
    if (notice) all.set(row.id, notice);
  }
  return all;
}
