import type { RunSummary } from "@/lib/core/fold/summary";
import { linesShown, presentAction } from "@/lib/present/action";
import { plainText } from "@/lib/present/agent-text";
import { shortenPaths } from "@/lib/present/paths";
import { plainPreview, questionOf } from "@/lib/present/result";
import type { RequestInput } from "@/lib/protocol/requests";
import { clip, formatDuration, head, plural } from "@/lib/text/format";
import { maskSecrets } from "@/lib/text/secrets";

export interface MessageText {
  title: string;
  lines: string[];
}

/** Far more than is shown, so that a secret is still whole when it is masked. */
const READ_CHARS = 4000;

/** Agent text made fit for a lock screen: no secret, colour code or control character. */
export function oneLine(text: string, max: number): string {
  const safe = maskSecrets(plainText(head(text, READ_CHARS)));
  return clip(safe.replace(/[\s\p{Cc}]+/gu, " ").trim(), max);
}

function previewOf({ action, questions, context, title }: RequestInput): string {
  const [question] = questions ?? [];
  if (question) {
    const options = question.options?.map(({ label }) => label).join(" / ");
    return [question.text !== title && question.text, options].filter(Boolean).join(" ") || (context ?? "");
  }
  if (!action) return context ?? "";
  const shown = presentAction(action);
  const [part] = shown.parts;
  if (part?.kind === "command" || part?.kind === "plan") return part.text;
  const what = part?.path ?? linesShown(shown).slice(0, 5).join(", ");
  return [shown.tool, what].filter(Boolean).join(": ");
}

/** Why a request is told of. `stranded`: none of its approvers may decide. */
export type Occasion = "opened" | "escalation" | "reminder" | "stranded";

export function requestText(
  asked: RequestInput,
  where: string,
  msLeft: number | null,
  occasion: Occasion,
): MessageText {
  const left = msLeft !== null && formatDuration(msLeft);
  const need = asked.terminalOnly ? "At the terminal" : asked.kind === "approval" ? "Approval" : "Question";
  const lead = {
    opened: need,
    escalation: "Still unanswered",
    reminder: `Expires in ${left}`,
    stranded: "Nobody can decide",
  };
  const what = occasion === "stranded" ? "None of its approvers is a reviewer or an owner here." : previewOf(asked);
  return {
    title: `${lead[occasion]}: ${oneLine(asked.title, 100)}`,
    lines: [what, left && occasion !== "reminder" ? `${where} · expires in ${left}` : where],
  };
}

const ENDS: Record<string, string> = { failed: "Failed", gave_up: "Gave up", cancelled: "Cancelled" };

const itSays = (words: string | null | undefined, run: RunSummary) =>
  words ? `It says: ${shortenPaths(plainPreview(words), run)}` : "";

/** The checks' result comes before the agent's own summary, which may be wrong. */
export function finishedText(name: string, project: string, run: RunSummary): MessageText {
  const end = ENDS[run.outcome ?? ""] ?? (run.verified ? "Finished and verified" : "Finished, not verified");
  return { title: `${end}: ${name}`, lines: [run.verification, itSays(run.summary, run), project] };
}

export function readyText(name: string, project: string, run: RunSummary): MessageText {
  const { changes } = run;
  const lines = changes && changes.added + changes.removed > 0 ? `, +${changes.added} −${changes.removed}` : "";
  const size = changes?.files && plural(changes.files, "file") + lines;
  const question = questionOf(run);
  const said = question
    ? `It asks: ${shortenPaths(plainPreview(question), run)}`
    : itSays(run.summary ?? run.lastWords, run);
  return {
    title: `Ready for review: ${name}`,
    lines: [run.verification, said, [project, size].filter(Boolean).join(" · ")],
  };
}
