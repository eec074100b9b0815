import { linesShown, presentAction } from "@/lib/present/action";
import type { ClosedRequest } from "@/lib/protocol/history";
import type { Action } from "@/lib/protocol/requests";
import type { RunWithShare } from "@/lib/server/spend/family-cost";
import { clip } from "@/lib/text/format";
import { maskSecrets } from "@/lib/text/secrets";
import type { Columns } from "./csv";

/** A spreadsheet's cell holds 32,767 characters. */
const CELL_CHARS = 8000;

export const actionText = (action: Action) => linesShown(presentAction(action)).join("\n");

/** What a person typed reaches the agent whole, but leaves in a file only with its secrets masked. */
const typed = (text: string | undefined) => text && clip(maskSecrets(text), CELL_CHARS);
const seconds = (ms: number) => Math.round(ms / 1000);

/** A stored request may have been closed long after its expiry, by a server that was down meanwhile. */
function waitedMs({ createdAt, closedAt, expiresAt }: ClosedRequest): number {
  return (
    Math.min(Date.parse(closedAt ?? createdAt), expiresAt ? Date.parse(expiresAt) : Infinity) - Date.parse(createdAt)
  );
}

export const RUN_COLUMNS: Columns<RunWithShare> = {
  project: (run) => run.project,
  key: (run) => run.key,
  title: (run) => clip(run.title, CELL_CHARS),
  state: (run) => run.state,
  outcome: (run) => run.outcome,
  verified: (run) => run.verified,
  progress: (run) => run.progress.summary,
  findings: (run) => [...new Set(run.findings.map(({ reason }) => reason))].join(" "),
  task: (run) => run.task,
  harness: (run) => run.harness,
  model: (run) => run.model,
  repo: (run) => run.repo,
  branch: (run) => run.branch,
  commit: (run) => run.commit,
  parent: (run) => run.parent,
  startedAt: (run) => (run.undated ? null : run.startedAt),
  finishedAt: (run) => (run.undated ? null : run.finishedAt),
  totalSeconds: (run) => (run.undated ? null : seconds(run.time.totalMs)),
  waitingSeconds: (run) => (run.undated ? null : seconds(run.time.waitingMs)),
  toolCalls: (run) => run.toolCalls,
  inputTokens: (run) => run.usage.inputTokens,
  outputTokens: (run) => run.usage.outputTokens,
  costUsd: (run) => run.usage.costUsd,
  url: (run) => run.url,
  host: (run) => run.host,
  owner: (run) => run.owner?.name ?? null,
  estimatedCostUsd: (run) => run.usage.estimatedCostUsd,
  spentUsd: (run) => run.spentUsd,
};

export const DECISION_COLUMNS: Columns<ClosedRequest> = {
  closedAt: (one) => one.closedAt,
  project: (one) => one.project,
  run: (one) => one.run,
  title: (one) => clip(one.title, CELL_CHARS),
  action: ({ action }) => action && clip(actionText(action), CELL_CHARS),
  commit: (one) => one.commit,
  outcome: (one) => one.decision?.outcome ?? one.status,
  by: (one) => one.decision?.by.name,
  byKind: (one) => one.decision?.by.kind,
  editedTo: ({ action, decision }) =>
    decision?.input === undefined ? null : typed(actionText({ tool: action?.tool, input: decision.input })),
  answers: ({ decision }) =>
    typed(
      Object.values(decision?.answers ?? {})
        .flat()
        .join("\n"),
    ),
  note: (one) => typed(one.decision?.note),
  waitedSeconds: (one) => seconds(waitedMs(one)),
  deliveredAt: (one) => one.deliveredAt,
  url: (one) => one.url,
};
