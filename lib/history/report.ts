import { eq } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import type { Person } from "@/lib/access/caller";
import { selectDirectives } from "@/lib/directives/read";
import { mapTexts } from "@/lib/protocol/json";
import { webLink } from "@/lib/protocol/present/agent-text";
import { outcomeOf } from "@/lib/protocol/present/request";
import { formatUsd, statusOf } from "@/lib/protocol/present/run";
import type { Effect, Settled } from "@/lib/protocol/present/run-parts";
import type { Finding, JudgedCheck, Run, Verdict } from "@/lib/protocol/runs";
import { maskSecrets } from "@/lib/protocol/secrets";
import { formatDuration } from "@/lib/protocol/text";
import { listVerdicts } from "@/lib/runs/history";
import { actionText } from "./columns";
import { everyPage } from "./every-page";
import { block, bullets, paragraphs, sentence, words } from "./markdown";
import { readRecord } from "./record";

const MOST = { decisions: 1000, effects: 1000 };
const CUT = "Only the latest 1,000 are here. The JSON Lines export has all.";

const when = (at: string | number) => `${new Date(at).toISOString().slice(0, 19).replace("T", " ")} UTC`;
const fact = (label: string, text: string | null | undefined) => text && `${label}: ${words(text)}`;
const warning = (doubt: string | null) => doubt && `**${words(doubt)}.**`;

function opening(run: Run): string {
  const { time, usage } = run;
  const { inputTokens, outputTokens } = usage;
  const parts = (["working", "looping", "waiting", "idle", "blocked", "unknown"] as const)
    .filter((part) => time[`${part}Ms`] > 0)
    .map((part) => `${part} ${formatDuration(time[`${part}Ms`])}`);
  const { project, key, task, harness, model, repo, branch, commit, parent } = run;
  const named = { Project: project, Key: key, Parent: parent, Task: task, Harness: harness, Model: model };
  return paragraphs(
    `# ${words(run.title)}`,
    `**${statusOf(run).label}.** ${sentence(run.verification)}.`,
    bullets([
      ...Object.entries({ ...named, Repo: repo, Branch: branch, Commit: commit }).map((pair) => fact(...pair)),
      run.startedAt && `Started: ${when(run.startedAt)}`,
      run.finishedAt && `Finished: ${when(run.finishedAt)}`,
      parts.length > 0 && `Time: ${formatDuration(time.totalMs)} (${parts.join(", ")})`,
      `Tokens: ${inputTokens ?? "unknown"} in, ${outputTokens ?? "unknown"} out`,
      `Cost: ${usage.costUsd === null ? "not reported" : formatUsd(usage.costUsd)}`,
      `In Loopwatch: <${run.url}>`,
    ]),
    "## What was asked",
    run.goal ? block(run.goal) : "The run reported no goal.",
    run.summary && "## How it ended, in its own words",
    run.summary && block(run.summary),
  );
}

function checkLine({ name, ok, empty, passed, failed, fixed, broke, failing }: JudgedCheck): string {
  const counts = [passed && `${passed} passed`, failed && `${failed} failed`].filter(Boolean).join(", ");
  const lists = { Fixed: fixed, Broke: broke, Failing: failing.filter((one) => !broke.includes(one)) };
  return [
    `${words(name)}: ${empty ? "checked nothing" : ok ? "passed" : "failed"}${counts && ` (${counts})`}`,
    ...Object.entries(lists).flatMap(([label, names]) => fact(label, names.join("; ")) || []),
  ].join("\n  - ");
}

function round({ round, ok, at, judge, derived, subject, commit, checks, markedWrong }: Verdict): string {
  const about = [when(at), derived ? "run by the agent itself" : fact("judge", judge), fact("subject", subject)];
  return paragraphs(
    `### Round ${round}: ${ok ? "passed" : "failed"}${markedWrong ? ", marked as wrong" : ""}`,
    [...about, fact("commit", commit)].filter(Boolean).join(" · "),
    markedWrong && `**Marked as wrong by ${words(markedWrong.by ?? "a reviewer")}:** ${words(markedWrong.note)}`,
    bullets(checks.map(checkLine)),
  );
}

function decided({ request, shown, doubt }: Settled): string {
  const { title, context, action, questions = [], closedAt, deliveredAt, applied } = request;
  const decision = request.decision && mapTexts(request.decision, maskSecrets);
  const edited = decision?.input !== undefined;
  const delivery = deliveredAt ? (applied === false ? "It was not applied." : "It was delivered.") : "No receipt came.";
  return paragraphs(
    `### ${words(title)}`,
    `${words(outcomeOf(request))}, ${when(closedAt ?? request.createdAt)}. ${decision ? delivery : ""}`.trim(),
    warning(doubt),
    context && block(context),
    action && block(actionText(action)),
    edited && "Edited to:",
    edited && block(actionText({ tool: action?.tool, input: decision?.input })),
    bullets([
      ...questions.map(({ text }) => fact("Question", text)),
      ...Object.values(decision?.answers ?? {}).map((answer) => fact("Answer", answer.join("; "))),
      fact("Note", decision?.note),
      ...shown.map((line) => `Shown of the run: ${sentence(line)}`),
    ]),
  );
}

const changed = ({ summary, at, commit, url, undo, doubt }: Effect) =>
  paragraphs(
    `### ${words(summary)}`,
    [when(at), fact("commit", commit), url && (webLink(url) ? `<${webLink(url)}>` : words(url))]
      .filter(Boolean)
      .join(" · "),
    warning(doubt),
    undo ? "To undo it:" : "No way to undo it was reported.",
    undo && block(undo),
  );

const found = ({ since, level, summary, open, dismissed }: Finding) =>
  `${when(since)}, ${level}, ${dismissed ? "dismissed" : open ? "open" : "cleared"}: ${sentence(summary)}`;

/** A run for someone who will not open Loopwatch. Each part is in the order that it happened. */
export async function* reportOf(person: Person, run: Run): AsyncGenerator<string> {
  const record = await readRecord(person, run.id, MOST);
  const sent = await selectDirectives(eq(directives.runId, run.id));
  yield opening(run) + paragraphs("## Verdicts");
  for await (const page of everyPage((query) => listVerdicts(run.id, query))) {
    yield page.map(round).join("") || paragraphs("No checks were reported.");
  }
  const told = sent.map(({ createdAt, by, kind, status, text }) =>
    words(`${when(createdAt)}, ${kind} by ${by}, ${status}${text ? `: ${maskSecrets(text)}` : ""}`),
  );
  const section = (title: string, body: string) => body && paragraphs(`## ${title}`, body.trimEnd());
  yield [
    section("Decisions", record.decisions.toReversed().map(decided).join("") || "Nothing was decided."),
    paragraphs(record.moreDecisions && CUT),
    section("Directives", bullets(told)),
    section("What it changed in the world", record.effects.toReversed().map(changed).join("") || "None was reported."),
    paragraphs(record.moreEffects && CUT),
    section("Findings", bullets(run.findings.map(found))),
    section("What Loopwatch cannot see", bullets(run.blindSpots.map(sentence))),
  ].join("");
}
