import type { Answer } from "../../index";
import { answerText, EXPIRED, fieldsOf, type Pause, type Reply, textOf } from "../pause";

/** One tool call under review. Each shape of interrupt spells the four decisions in its own way. */
export interface Review {
  name: string;
  args: unknown;
  description: unknown;
  /** A decision that the interrupt does not allow is false. */
  approve: false | (() => unknown);
  edit: false | ((args: unknown) => unknown);
  reject: false | ((message: string | undefined) => unknown);
  respond: false | ((message: string) => unknown);
}

const BAD_EDIT = "The edited input was not an object of arguments, so the tool did not run.";

function refusal({ reject, respond }: Review, message: string | undefined): Reply | null {
  if (reject) return { value: reject(message) };
  return respond ? { value: respond(`This was not approved, and did not run. ${message ?? ""}`.trim()) } : null;
}

function replyTo(review: Review, answer: Answer): Reply | null {
  const { approve, edit, respond, args } = review;
  switch (answer.outcome) {
    case "approved": {
      if (answer.input === undefined && approve) return { value: approve() };
      if (edit && fieldsOf(answer.input ?? args)) return { value: edit(answer.input ?? args) };
      const refused = refusal(review, BAD_EDIT);
      return refused && { ...refused, declined: BAD_EDIT };
    }
    case "answered":
      return respond ? { value: respond(answerText(answer)) } : refusal(review, answerText(answer));
    case "rejected":
      return refusal(review, answer.note);
    default:
      return refusal(review, EXPIRED);
  }
}

/** LangChain's default description only repeats the call as JSON. */
const isBoilerplate = (text: string) => text.startsWith("Tool execution requires approval\n\nTool: ");

export function reviewPause(review: Review): Pause {
  const description = textOf(review.description);
  const mayRun = Boolean(review.approve || review.edit);
  return {
    ask: {
      kind: mayRun ? "approval" : "question",
      title: mayRun ? `Run ${review.name}?` : `Answer ${review.name}`,
      context: description && !isBoilerplate(description) ? description : undefined,
      action: { tool: review.name, input: review.args },
      editable: Boolean(review.edit),
    },
    replyTo: (answer) => replyTo(review, answer),
  };
}
