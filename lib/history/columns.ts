import type { ClosedRequest } from "@/lib/protocol/history";
import { linesShown, presentAction } from "@/lib/protocol/present/action";
import type { Action } from "@/lib/protocol/requests";
import type { Run } from "@/lib/protocol/runs";
import { maskSecrets } from "@/lib/protocol/secrets";
import { clip } from "@/lib/protocol/text";
import type { Columns } from "./csv";

/** A spreadsheet's cell holds 32,767 characters. */
const CELL_CHARS = 8000;

export const actionText = (action: Action) => linesShown(presentAction(action)).join("\n");

/** What a person typed reaches the agent whole, but leaves in a file only with its secrets masked. */
const typed = (text: string | undefined) => text && clip(maskSecrets(text), CELL_CHARS);
const seconds = (ms: number) => Math.round(ms / 1000);

export const RUN_COLUMNS: Columns<Run> = {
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
  startedAt: (run) => run.startedAt,
  finishedAt: (run) => run.finishedAt,
  totalSeconds: (run) => seconds(run.time.totalMs),
  waitingSeconds: (run) => seconds(run.time.waitingMs),
  toolCalls: (run) => run.toolCalls,
  inputTokens: (run) => run.usage.inputTokens,
  outputTokens: (run) => run.usage.outputTokens,
  costUsd: (run) => run.usage.costUsd,
  url: (run) => run.url,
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
  waitedSeconds: (one) => seconds(Date.parse(one.closedAt ?? one.createdAt) - Date.parse(one.createdAt)),
  deliveredAt: (one) => one.deliveredAt,
  url: (one) => one.url,
};
