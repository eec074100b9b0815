import { emptiedEditError } from "@/lib/core/emptied-edit";
import type { AgentRequest, DecisionInput } from "@/lib/protocol/requests";

function answersError(request: AgentRequest, answers: Record<string, string[]>): string | null {
  const questions = request.questions ?? [];
  const ids = questions.map(({ id }) => id);
  const stray = Object.keys(answers).find((id) => !ids.includes(id));
  if (stray !== undefined) return `There is no question "${stray}". The questions are: ${ids.join(", ")}.`;
  for (const { id, multiple } of questions) {
    const given = Object.hasOwn(answers, id) ? (answers[id]?.length ?? 0) : 0;
    if (given === 0) return `The question "${id}" has no answer.`;
    if (given > 1 && !multiple) return `The question "${id}" takes one answer, not ${given}.`;
  }
  return null;
}

/** Why the decision does not fit the request, or null if it does. Anything that can be decided can be rejected. */
export function validationError(request: AgentRequest, decision: DecisionInput): string | null {
  if (request.terminalOnly) return "The harness takes no remote answer to this prompt. Answer it at its terminal.";
  switch (decision.outcome) {
    case "rejected":
      return null;
    case "answered":
      if (request.kind === "approval") return 'This is an approval: its outcome is "approved" or "rejected".';
      return answersError(request, decision.answers);
    case "approved":
      if (request.kind === "question") return 'This is a question: send the outcome "answered", with `answers`.';
      if (decision.input === undefined) return null;
      if (request.editable) return emptiedEditError(request.action?.input, decision.input);
      return request.masked
        ? "A secret was masked in this action, so it cannot be edited. Approve it as it is, or reject it with a note."
        : "This request is not editable. Approve it as it is, or reject it with a note.";
  }
}
