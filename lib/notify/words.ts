import type { RunSummary } from "@/lib/diagnosis/summary";
import { linesShown, presentAction } from "@/lib/protocol/present/action";
import { plainText } from "@/lib/protocol/present/agent-text";
import type { RequestInput } from "@/lib/protocol/requests";
import { maskSecrets } from "@/lib/protocol/secrets";
import { clip, formatDuration, head } from "@/lib/protocol/text";

export interface Words {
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

function gistOf({ action, questions, context, title }: RequestInput): string {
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

export function requestWords(asked: RequestInput, where: string, expiresAt: Date | null, reminder: boolean): Words {
  const left = expiresAt && formatDuration(expiresAt.getTime() - Date.now());
  const need = asked.terminalOnly ? "At the terminal" : asked.kind === "approval" ? "Approval" : "Question";
  return {
    title: `${reminder ? `Expires in ${left}` : need}: ${oneLine(asked.title, 100)}`,
    lines: [gistOf(asked), left && !reminder ? `${where} · expires in ${left}` : where],
  };
}

const ENDS: Record<string, string> = { failed: "Failed", gave_up: "Gave up", cancelled: "Cancelled" };

/** The checks speak first, and the agent's own account after them. */
export function finishedWords(name: string, project: string, run: RunSummary): Words {
  const end = ENDS[run.outcome ?? ""] ?? (run.verified ? "Finished and verified" : "Finished, not verified");
  return { title: `${end}: ${name}`, lines: [run.verification, run.summary ? `It says: ${run.summary}` : "", project] };
}
