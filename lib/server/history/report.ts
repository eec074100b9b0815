import { eq } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import { runLog } from "@/db/schema/runs";
import { webLink } from "@/lib/present/agent-text";
import { editedAction } from "@/lib/present/approved-edit";
import { formatCost } from "@/lib/present/cost";
import { originLinks } from "@/lib/present/origin";
import { outcomeLabel } from "@/lib/present/request";
import { asOneVerdict, roundsOf } from "@/lib/present/rounds";
import { statusOf } from "@/lib/present/run";
import type { DecisionRecord, Effect } from "@/lib/present/run-parts";
import { commentLine, ITEM_LABELS, reviewSentence, snapshotSentence } from "@/lib/present/work-sentences";
import type { ChangedFile } from "@/lib/protocol/changes";
import { knownEvent } from "@/lib/protocol/events";
import type { Cost, Finding, JudgedCheck, PlanItem, Run, Verdict } from "@/lib/protocol/runs";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { selectDirectives } from "@/lib/server/directives/read";
import { listReviews } from "@/lib/server/reviews/read";
import { readEntries } from "@/lib/server/runs/entries";
import { listVerdicts } from "@/lib/server/runs/history";
import { listItems } from "@/lib/server/runs/items";
import { familyCost } from "@/lib/server/spend/family-cost";
import { formatDuration } from "@/lib/text/format";
import { maskSecrets } from "@/lib/text/secrets";
import { maskJson } from "@/lib/values/mask-json";
import { actionText } from "./columns";
import { everyPage } from "./every-page";
import { block, bullets, paragraphs, sentence, words } from "./markdown";
import { readDecisions, readEffects } from "./record";

const MOST = { decisions: 1000, effects: 1000, reviews: 1000 };
const CUT = "Only the latest 1,000 are here. The JSON Lines export has all.";

const when = (at: string | number) => `${new Date(at).toISOString().slice(0, 19).replace("T", " ")} UTC`;
const whenIn = (run: Run, at: string | number) => (run.undated ? "undated" : when(at));
const fact = (label: string, text: string | null | undefined) => text && `${label}: ${words(text)}`;
const warning = (commitWarning: string | null) => commitWarning && `**${words(commitWarning)}.**`;

function opening(run: Run, cost: Cost): string {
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
      ...Object.entries({ ...named, Repo: repo, Branch: branch, "Starting commit": commit }).map((pair) =>
        fact(...pair),
      ),
      ...originLinks(run).map(({ name, url }) => fact(name, url)),
      fact("Started by", run.startedBy ?? null),
      run.startedAt && `Started: ${whenIn(run, run.startedAt)}`,
      run.finishedAt && `Finished: ${whenIn(run, run.finishedAt)}`,
      parts.length > 0 && `Time: ${formatDuration(time.totalMs)} (${parts.join(", ")})`,
      `Tokens: ${inputTokens ?? "unknown"} in, ${outputTokens ?? "unknown"} out`,
      `Cost: ${formatCost(cost) ?? "unknown"}${cost.usd === run.cost.usd ? "" : ", with its child runs"}`,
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

function round(run: Run, { round, ok, at, judge, derived, subject, commit, checks, markedWrong }: Verdict): string {
  const about = [whenIn(run, at), derived ? "run by the agent itself" : fact("judge", judge), fact("subject", subject)];
  return paragraphs(
    `### Round ${round}: ${ok ? "passed" : "failed"}${markedWrong ? ", marked as wrong" : ""}`,
    [...about, fact("commit", commit)].filter(Boolean).join(" · "),
    markedWrong && `**Marked as wrong by ${words(markedWrong.by ?? "a reviewer")}:** ${words(markedWrong.note)}`,
    bullets(checks.map(checkLine)),
  );
}

function decided({ request, shown, commitWarning }: DecisionRecord): string {
  const { title, context, action, questions = [], closedAt, deliveredAt, applied } = request;
  const decision = request.decision && maskJson(request.decision);
  const edited = editedAction({ action, decision });
  const delivery = deliveredAt ? (applied === false ? "It was not applied." : "It was delivered.") : "No receipt came.";
  return paragraphs(
    `### ${words(title)}`,
    `${words(outcomeLabel(request))}, ${when(closedAt ?? request.createdAt)}. ${decision ? delivery : ""}`.trim(),
    warning(commitWarning),
    context && block(context),
    edited && "Approved as edited:",
    edited && block(actionText(edited)),
    edited && action && "In place of what was asked:",
    action && block(actionText(action)),
    bullets([
      ...questions.map(({ text }) => fact("Question", text)),
      ...Object.values(decision?.answers ?? {}).map((answer) => fact("Answer", answer.join("; "))),
      fact("Note", decision?.note),
      ...shown.map((line) => `Shown of the run: ${sentence(line)}`),
    ]),
  );
}

const changed = (run: Run, { summary, at, commit, url, undo, commitWarning }: Effect) =>
  paragraphs(
    `### ${words(summary)}`,
    [whenIn(run, at), fact("commit", commit), url && (webLink(url) ? `<${webLink(url)}>` : words(url))]
      .filter(Boolean)
      .join(" · "),
    warning(commitWarning),
    undo ? "To undo it:" : "No way to undo it was reported.",
    undo && block(undo),
  );

const found = (run: Run, { since, level, summary, open, dismissed }: Finding) =>
  `${whenIn(run, since)}, ${level}, ${dismissed ? "dismissed" : open ? "open" : "cleared"}: ${sentence(summary)}`;

const section = (title: string, body: string) => body && paragraphs(`## ${title}`, body.trimEnd());

const fileLine = ({ path, status, added, removed }: ChangedFile) =>
  words([path, status, (added || removed) && `+${added ?? 0} −${removed ?? 0}`].filter(Boolean).join(", "));

async function changedFiles(ctx: Context, runId: string): Promise<string> {
  const where = eq(runLog.type, "snapshot");
  const [latest] = await readEntries(ctx, runId, { after: null, limit: 1, newestFirst: true, where });
  const { data: event } = knownEvent.safeParse(latest?.body);
  if (event?.type !== "snapshot") return "";
  return paragraphs(
    `${snapshotSentence(event)}, in snapshot ${words(event.tree)}.`,
    bullets((event.files ?? []).map(fileLine)),
  );
}

const itemLine = ({ item, state, title, note }: PlanItem) =>
  `${ITEM_LABELS[state]}: ${words(title ?? item)}${note ? ` (${words(note)})` : ""}`;

const reviewed = (review: Awaited<ReturnType<typeof listReviews>>[number]) =>
  paragraphs(
    `### ${words(reviewSentence(review))}`,
    [when(review.at), fact("snapshot", review.tree)].filter(Boolean).join(" · "),
    bullets([fact("Note", review.note), ...review.comments.map((comment) => words(commentLine(comment)))]),
  );

/** A run for someone who will not open Loopwatch. Each part is in the order that it happened. */
export async function* reportOf(ctx: Context<Person>, run: Run): AsyncGenerator<string> {
  const { decisions, more: moreDecisions } = await readDecisions(ctx, run.id, MOST.decisions);
  const { effects, more: moreEffects } = await readEffects(ctx, run.id, MOST.effects);
  const sent = await selectDirectives(ctx, eq(directives.runId, run.id));
  const reviews = await listReviews(ctx, run.id, MOST.reviews);
  yield [
    opening(run, await familyCost(ctx, run)),
    section("Changes", await changedFiles(ctx, run.id)),
    section("Plan, in the agent's own word", bullets((await listItems(ctx, run.id)).map(itemLine))),
    paragraphs("## Verdicts"),
  ].join("");
  for await (const page of everyPage((query) => listVerdicts(ctx, run.id, query))) {
    yield roundsOf(page)
      .map((parts) => round(run, asOneVerdict(parts)))
      .join("") || paragraphs("No checks were reported.");
  }
  const told = sent.map(({ createdAt, by, kind, status, text }) =>
    words(`${when(createdAt)}, ${kind} by ${by}, ${status}${text ? `: ${maskSecrets(text)}` : ""}`),
  );
  yield [
    section("Reviews", reviews.toReversed().map(reviewed).join("")),
    section("Decisions", decisions.toReversed().map(decided).join("") || "Nothing was decided."),
    paragraphs(moreDecisions && CUT),
    section("Directives", bullets(told)),
    section(
      "Effects",
      effects
        .toReversed()
        .map((effect) => changed(run, effect))
        .join("") || "None was reported.",
    ),
    paragraphs(moreEffects && CUT),
    section("Findings", bullets(run.findings.map((finding) => found(run, finding)))),
    section("What Loopwatch cannot see", bullets(run.blindSpots.map(sentence))),
  ].join("");
}
