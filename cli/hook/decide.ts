import type { Prompt, Reaction, ToolCall } from "@/lib/harnesses/hooks/adapter";
import { reactionTo } from "@/lib/harnesses/hooks/decisions";
import { AT_THE_TERMINAL } from "@/lib/protocol/withdrawal";
import { candidates, closeCall, dropRequest, openCall } from "./calls";
import { exchange, halted, holdWhilePaused, obeying } from "./control";
import { BACK_AT_DESK, backAtDesk, file, hold, withdrawLater } from "./hold";
import type { Session } from "./session";
import { gaveUp, watching } from "./waiting";

type Asking = ToolCall & { prompt: Prompt };

export const undecided = (why: string): Reaction => ({ kind: "undecided", text: `Nobody approved this call. ${why}` });

/** The call that a prompt is about. Of two identical calls, each prompt gets its own. */
function claimCall(session: Session, asking: Asking): string {
  const { memory } = session;
  const found = candidates(session, asking).find(({ call }) => memory.claim("asked", {}, call) || asking.call === call);
  const { call } = found ?? openCall(session, asking, true);
  memory.set("asked", {}, call);
  return call;
}

async function fileFor(session: Session, call: string, prompt: Prompt, terminalOnly?: true) {
  const { memory } = session;
  const more = {
    call: memory.get("call", call)?.unseen ? undefined : call,
    ...(terminalOnly && { terminalOnly, editable: false }),
  };
  const request = await file(session, prompt, more);
  if (!request) return null;
  const stillAsked = memory.get("asked", call);
  memory.set("asked", { request: request.id }, call);
  // The terminal may have been quicker than the server.
  if (!stillAsked || !memory.get("call", call)) dropRequest(session, call, AT_THE_TERMINAL);
  return request;
}

/** Shows a prompt that only the terminal can answer. The call's result closes it. */
export async function showAtTerminal(session: Session, asking: Asking): Promise<null> {
  const known = candidates(session, asking);
  // The gate has already filed a call that it handed to the terminal.
  if (known.length > 0 && known.every(({ call }) => session.memory.get("asked", call)?.request)) return null;
  await fileFor(session, claimCall(session, asking), asking.prompt, true);
  return null;
}

async function waitForDecision(session: Session, call: string, asking: Asking): Promise<Reaction | null> {
  const { adapter, link, memory, harness } = session;
  const locksTerminal = !harness.headless && !adapter.showsPrompt;
  const toTerminal = async () => {
    await fileFor(session, call, asking.prompt, true);
    return undecided("It is asked at the terminal.");
  };
  if (locksTerminal) {
    const standing = await link.standing();
    if (standing.kind !== "ok") return undecided("Loopwatch cannot be reached.");
    if (!standing.body.away) return toTerminal();
  }
  const request = await fileFor(session, call, asking.prompt);
  if (!request) return undecided("Loopwatch cannot be reached.");

  const elsewhere = gaveUp(AT_THE_TERMINAL);
  const ended = await hold(session, request, [
    watching(() => (memory.get("asked", call) ? null : elsewhere)),
    obeying(session, () => (halted(session) ? gaveUp("The run was stopped.") : null)),
    ...(locksTerminal ? [backAtDesk(session)] : []),
  ]);
  // Whichever hook closed the call has dealt with its request.
  if (!memory.take("asked", call)) return halted(session) ?? undecided(AT_THE_TERMINAL);
  if (ended.kind === "gave_up") {
    withdrawLater(session, request, ended.reason);
    if (ended === BACK_AT_DESK) memory.set("asked", {}, call);
    return halted(session) ?? (ended === BACK_AT_DESK ? toTerminal() : undecided(ended.text));
  }
  const { reaction, receipt, tell } = reactionTo(ended.request, asking.input);
  if (tell) memory.set("tell", tell, call);
  if (receipt) link.report({ type: "receipt", of: request.id, ...receipt });
  await exchange(session);
  return reaction.kind === "allow" ? ((await holdWhilePaused(session)) ?? reaction) : (halted(session) ?? reaction);
}

/** Reports a call that Loopwatch kept from running, since the harness will report no result for it. */
export function reportRefusal(
  session: Session,
  call: string,
  { tool, input }: ToolCall,
  text: string,
  ok = false,
): void {
  if (!session.memory.get("call", call)?.unseen)
    session.link.report({ type: "tool.finished", call, tool, input, output: text, ok });
  closeCall(session, call, text);
}

/** Puts a prompt to a person. Only their approval, or a rule's, ever leads to `allow`. */
export async function decide(session: Session, asking: Asking): Promise<Reaction | null> {
  const { adapter, memory, harness } = session;
  const call = claimCall(session, asking);
  const reaction = halted(session) ?? (await waitForDecision(session, call, asking));
  if (reaction?.kind === "allow" && reaction.input)
    openCall(session, { call, tool: asking.tool, input: reaction.input });
  if (reaction?.kind === "deny") {
    reportRefusal(session, call, asking, reaction.text);
    if (adapter.showsPrompt && !harness.headless) memory.set("refused", true, call);
  }
  // These harnesses take an answer only as the reason for not running the tool that asks.
  if (reaction?.kind === "answer" && !adapter.showsPrompt) reportRefusal(session, call, asking, reaction.text, true);
  return reaction;
}
