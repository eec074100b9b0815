import { answerText, fieldsOf, type Pause, textOf, titleAndContext, withRequestKey } from "../pause";
import { type AdkEvent, CONFIRMATION, callsIn, type FunctionCall, INPUT, type Part, responsesIn } from "./event";

const NOTE_LOST = "ADK gives the model a fixed rejection text, so the note did not reach it.";

function confirmation({ id, name, args }: FunctionCall): Pause {
  const call: FunctionCall = fieldsOf(args?.originalFunctionCall) ?? {};
  const hint = textOf(fieldsOf(args?.toolConfirmation)?.hint);
  return {
    ask: {
      kind: "approval",
      title: `Run ${call.name}?`,
      // The default hint tells a programmer how to answer.
      context: hint?.includes("FunctionResponse") ? undefined : hint,
      action: { tool: call.name, input: call.args },
      call: call.id,
    },
    replyTo: (answer) => ({
      value: { functionResponse: { id, name, response: { confirmed: answer.outcome === "approved" } } },
      note: answer.outcome === "rejected" && answer.note ? NOTE_LOST : undefined,
    }),
  };
}

/** A workflow's node names its interrupt. A model that calls `requestInputTool` does not. */
const isModelsQuestion = ({ name, args }: FunctionCall) => name === INPUT && !args?.interruptId;

function input(call: FunctionCall): Pause {
  const { id, name, args } = call;
  // ADK hides this call and its response from the model, which therefore gets both as the user's words.
  const partFor = (result: string): Part =>
    isModelsQuestion(call)
      ? { text: `You asked: ${args?.message}\nThe answer: ${result}` }
      : { functionResponse: { id, name, response: { result } } };
  return {
    ask: { kind: "question", ...titleAndContext(textOf(args?.message), args?.payload) },
    replyTo: (answer) => (answer.outcome === "answered" ? { value: partFor(answerText(answer)) } : null),
  };
}

/** The calls that wait for a response from outside. A call from before the user's latest message no longer waits. */
export function waitingCalls(events: AdkEvent[]): FunctionCall[] {
  const spoke = events.findLastIndex((event) => event.author === "user" && responsesIn(event).length === 0);
  const turn = events.slice(spoke + 1);
  const answered = new Set(turn.flatMap(responsesIn).map(({ id }) => id));
  const isLong = (event: AdkEvent, { id = "" }: FunctionCall) => event.longRunningToolIds?.includes(id);
  return turn.flatMap((event) => callsIn(event).filter((call) => isLong(event, call) && !answered.has(call.id)));
}

/** Each pause's value is the part of a message that answers it. */
export function pausesFor(calls: FunctionCall[], session: string, turn: number): Pause[] {
  const answerable = calls.filter(({ name }) => name === CONFIRMATION || name === INPUT);
  // ADK hides text that shares a message with a function response, so a model's questions wait for the next round.
  const first = answerable.filter((call) => !isModelsQuestion(call));
  return (first.length > 0 ? first : answerable).map((call) =>
    withRequestKey(call.name === CONFIRMATION ? confirmation(call) : input(call), session, turn, call.id),
  );
}
