import { deciderOf } from "@/lib/protocol/decided-by";
import type { AgentRequest, Decision } from "@/lib/protocol/requests";
import { clip } from "@/lib/text/format";
import { asObject, isObject } from "@/lib/values/json";
import type { Reaction } from "./adapter";
import { commandOf } from "./fields";

interface Outcome {
  reaction: Reaction;
  /** Absent when nobody decided. */
  receipt?: { applied?: boolean; note?: string };
  /** For the agent to read with the call's result, since an approval has no room for words. */
  message?: string;
}

const withNote = (text: string, { note }: Decision) => (note?.trim() ? `${text} Their note: ${note}` : text);

function approved(decision: Decision, original: unknown): Outcome {
  const { by, input: given, note } = decision;
  if (given === undefined || given === null) {
    const message =
      note?.trim() && by.kind === "person" ? withNote(`${by.name} approved this call.`, decision) : undefined;
    return { reaction: { kind: "allow" }, receipt: {}, message };
  }
  const input = typeof given === "string" && commandOf(original) ? { ...asObject(original), command: given } : given;
  if (!isObject(input)) {
    // What was approved is the edit, so the original must not run in its place.
    const why = "The edited input is not an object of the tool's fields, so nothing ran.";
    return {
      reaction: { kind: "deny", text: `${by.name} edited this call. ${why}` },
      receipt: { applied: false, note: why },
    };
  }
  const message = withNote(
    `${by.name} edited this call before approving it. It ran as ${clip(JSON.stringify(input), 2000)}.`,
    decision,
  );
  return { reaction: { kind: "allow", input }, receipt: {}, message };
}

/** What a request that is no longer pending means for the call that it was about. */
export function reactionTo(
  { status, decision, questions = [], closedReason }: AgentRequest,
  original: unknown,
): Outcome {
  if (status !== "decided" || !decision) {
    const why =
      status === "expired"
        ? "The request expired. It was not rejected."
        : `The request was withdrawn. ${closedReason ?? ""}`;
    return { reaction: { kind: "undecided", text: `Nobody approved this call. ${why.trim()}` } };
  }
  const who = deciderOf(decision.by, "The");
  if (decision.outcome === "approved") return approved(decision, original);
  if (decision.outcome !== "answered") {
    return { reaction: { kind: "deny", text: withNote(`${who} rejected this in Loopwatch.`, decision) }, receipt: {} };
  }
  const answers = decision.answers ?? {};
  const lines = questions.map(({ id, text }) => `${text} Answer: ${answers[id]?.join(", ")}`);
  const text = withNote(`This is no error: ${who} answered through Loopwatch.\n${lines.join("\n")}`, decision);
  const message = decision.note?.trim() ? withNote(`${who} answered.`, decision) : undefined;
  return { reaction: { kind: "answer", answers, text }, receipt: {}, message };
}

/** What a person told an agent whose turn had ended. Undefined if they let it end. */
export function replyIn({ decision }: AgentRequest): string | undefined {
  const said = [...Object.values(decision?.answers ?? {}).flat(), decision?.note].filter((part) => part?.trim());
  return decision && said.length > 0
    ? `Message from ${decision.by.name}, sent through Loopwatch: ${said.join("\n")}`
    : undefined;
}
