import { asArray } from "../../../values/json";
import type { Ask } from "../../index";
import { answerText, fieldsOf, type Pause, textOf, titleAndContext } from "../pause";
import { reviewPause } from "./tool-review";

export interface Interrupt {
  id?: string;
  value?: unknown;
  response_schema?: unknown;
}

/** An interrupt's pauses, and how their values make up the one value that resumes it. */
export type ParsedInterrupt = { pauses: Pause[]; join(values: unknown[]): unknown };

const single = (pause: Pause): ParsedInterrupt => ({ pauses: [pause], join: ([value]) => value });

/** Agent Inbox: `{action_request, config}`, alone or in a list. It is always answered with a list. */
function agentInbox({ value }: Interrupt): ParsedInterrupt | null {
  const pauses: Pause[] = [];
  for (const item of Array.isArray(value) ? value : [value]) {
    const fields = fieldsOf(item);
    const { action, args } = fieldsOf(fields?.action_request) ?? {};
    const config = fieldsOf(fields?.config);
    if (typeof action !== "string" || !config) return null;
    const respond = config.allow_respond === true && ((text: string) => ({ type: "response", args: text }));
    // It has no "reject". A response carries the reason, which ignoring would lose.
    const ignore = (note?: string) =>
      note && respond ? respond(`This was not approved. ${note}`) : { type: "ignore", args: null };
    const review = reviewPause({
      name: action,
      args,
      description: fields?.description,
      approve: config.allow_accept === true && (() => ({ type: "accept", args: { action, args } })),
      edit: config.allow_edit === true && ((edited) => ({ type: "edit", args: { action, args: edited } })),
      reject: config.allow_ignore === true && ignore,
      respond,
    });
    pauses.push(review);
  }
  return pauses.length > 0 ? { pauses, join: (values) => values } : null;
}

function middlewarePause(call: Record<string, unknown>, allowed: unknown[], editKey: string): Pause {
  const name = String(call.name);
  return reviewPause({
    name,
    args: call.args,
    description: call.description,
    approve: allowed.includes("approve") && (() => ({ type: "approve" })),
    edit: allowed.includes("edit") && ((args) => ({ type: "edit", [editKey]: { name, args } })),
    reject: allowed.includes("reject") && ((message) => ({ type: "reject", message })),
    respond: allowed.includes("respond") && ((message) => ({ type: "respond", message })),
  });
}

/** `humanInTheLoopMiddleware`: all of a turn's calls in one interrupt, linked to their decisions by position alone. */
function batched({ value }: Interrupt): ParsedInterrupt | null {
  const { actionRequests, reviewConfigs } = fieldsOf(value) ?? {};
  const pauses = asArray(actionRequests).map((call, index) => {
    const allowed = asArray(fieldsOf(asArray(reviewConfigs)[index])?.allowedDecisions);
    return middlewarePause(fieldsOf(call) ?? {}, allowed, "editedAction");
  });
  return pauses.length > 0 ? { pauses, join: (decisions) => ({ decisions }) } : null;
}

/** The same with `interruptMode: "per_call"`. Only its JSON Schema says which decisions are allowed. */
function perCall({ value, response_schema }: Interrupt): ParsedInterrupt | null {
  const call = fieldsOf(value);
  if (call?.type !== "tool_approval") return null;
  const schema = fieldsOf(response_schema);
  const allowed = asArray(schema?.oneOf ?? schema?.anyOf ?? [schema]).map(
    (choice) => fieldsOf(fieldsOf(fieldsOf(choice)?.properties)?.type)?.const,
  );
  return single(middlewarePause(call, schema ? allowed : ["approve", "reject"], "edited_action"));
}

/** An interrupt whose value is a Loopwatch request is resumed with the SDK's `Answer`. */
function ownRequest({ value }: Interrupt): ParsedInterrupt | null {
  const { kind, title } = fieldsOf(value) ?? {};
  if ((kind !== "approval" && kind !== "question") || !textOf(title)) return null;
  return single({ ask: value as Ask, replyTo: ({ request: _request, ...answer }) => ({ value: answer }) });
}

function anyValue({ value, response_schema }: Interrupt): ParsedInterrupt {
  const fields = fieldsOf(value);
  const text = textOf(value) ?? textOf(fields?.question) ?? textOf(fields?.message);
  const words = titleAndContext(text, typeof value === "string" ? undefined : value);
  if (fieldsOf(response_schema)?.type === "boolean") {
    return single({
      ask: { kind: "approval", ...words },
      replyTo: ({ outcome }) => ({ value: outcome === "approved" }),
    });
  }
  return single({
    ask: { kind: "question", ...words },
    // Any text in place of an answer could be taken for a yes.
    replyTo: (answer) => (answer.outcome === "answered" ? { value: answerText(answer) } : null),
  });
}

export function readInterrupt(interrupt: Interrupt): ParsedInterrupt {
  return (
    agentInbox(interrupt) ?? batched(interrupt) ?? perCall(interrupt) ?? ownRequest(interrupt) ?? anyValue(interrupt)
  );
}
