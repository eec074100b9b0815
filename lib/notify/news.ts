import { and, eq } from "drizzle-orm";
import type { Db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { hosts } from "@/db/schema/hosts";
import type { outbox } from "@/db/schema/outbox";
import { requests } from "@/db/schema/requests";
import { findings, runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import { causeKey } from "@/lib/diagnosis/findings";
import { listHosts } from "@/lib/hosts/read";
import type { NoticeKind } from "@/lib/protocol/notify";
import { getLapse } from "@/lib/schedules/lapses";
import { mutedAmong } from "./mute";
import { finishedWords, oneLine, requestWords, type Words } from "./words";

export type OutboxRow = typeof outbox.$inferSelect;

/** What an outbox row means at this moment. */
export interface News extends Words {
  kind: NoticeKind;
  /** The same for each mention of one thing, such as a request and its reminder. */
  key: string;
  group: string | null;
  path: string;
  project: string;
  runId: string | null;
  requestId?: string;
  /** False once it was answered, or cleared. */
  open: boolean;
  muted: boolean;
  expiresAt?: Date | null;
  /** Since when a terminal has shown this prompt to someone who is at the desk. */
  atDeskSince?: Date;
}

const isAsking = ({ kind }: OutboxRow) => kind === "request" || kind === "reminder";
export const keyOf = (row: OutboxRow) => (isAsking(row) ? row.subject : `${row.kind} ${row.runId} ${row.subject}`);

async function readFacts(from: Db, rows: OutboxRow[]) {
  const runIds = [...new Set(rows.flatMap(({ runId }) => runId ?? []))];
  const requestIds = rows.filter(isAsking).map(({ subject }) => subject);
  const { id, key, summary, parentId, projectId } = runs;
  const found = await from
    .select({ id, key, summary, parentId, projectId, project: projects.name })
    .from(runs)
    .innerJoin(projects, eq(projects.id, projectId))
    .where(amongIds(id, runIds));
  const projectIds = found.map((run) => run.projectId);
  return {
    runs: found,
    requests: await from.select().from(requests).where(amongIds(requests.id, requestIds)),
    findings: await from
      .select()
      .from(findings)
      .where(and(amongIds(findings.runId, runIds), eq(findings.open, true))),
    hosts: await listHosts(amongIds(hosts.projectId, projectIds), from),
    muted: await mutedAmong(from, runIds),
  };
}

function runNews(row: OutboxRow, facts: Awaited<ReturnType<typeof readFacts>>): News | null {
  const run = facts.runs.find(({ id }) => id === row.runId);
  if (!run) return null;
  const { id: runId, summary, project } = run;
  const name = oneLine(summary?.title ?? run.key, 70);
  const common = { kind: row.kind, key: keyOf(row), group: row.group, project, runId, muted: facts.muted.has(runId) };

  if (isAsking(row)) {
    const request = facts.requests.find(({ id }) => id === row.subject);
    if (!request) return null;
    const { id, asked, status, expiresAt, createdAt } = request;
    const host = facts.hosts.find((one) => one.project === project && one.name === summary?.host);
    const atDesk = asked.terminalOnly && host?.away === false && !summary?.unattended;
    return {
      ...common,
      ...requestWords(asked, `${name} · ${project}`, expiresAt, row.kind === "reminder"),
      path: `/requests/${id}`,
      requestId: id,
      open: status === "pending" && !(expiresAt && expiresAt <= new Date()),
      expiresAt,
      atDeskSince: atDesk ? createdAt : undefined,
    };
  }
  const path = `/runs/${runId}`;
  if (!summary) return null;
  if (row.kind === "finished") {
    return run.parentId
      ? null
      : { ...common, ...finishedWords(name, project, summary), path, open: summary.outcome !== null };
  }
  const finding = facts.findings.find((one) => one.runId === runId && causeKey(one) === row.subject);
  const lines = [finding?.record.summary ?? "", project];
  return { ...common, title: `Stuck: ${name}`, lines, path, open: summary.alarms.includes(row.subject) };
}

async function scheduleNews(from: Db, row: OutboxRow): Promise<News | null> {
  const lapse = await getLapse(row.subject, from);
  if (!lapse) return null;
  const { project, open, summary, task } = lapse;
  const title = `${lapse.kind === "missed" ? "Did not start" : "Started more than once"}: ${oneLine(task, 70)}`;
  const about = { kind: row.kind, key: keyOf(row), group: null, runId: null, muted: false };
  return { ...about, title, lines: [summary, project], path: "/", project, open };
}

/** By the id of its row. What is gone, or never was news, such as a child run's finish, is left out. */
export async function readNews(from: Db, rows: OutboxRow[]): Promise<Map<string, News>> {
  const all = new Map<string, News>();
  if (rows.length === 0) return all;
  const facts = await readFacts(from, rows);
  for (const row of rows) {
    const news = row.kind === "schedule" ? await scheduleNews(from, row) : runNews(row, facts);
    if (news) all.set(row.id, news);
  }
  return all;
}
