import type { Prompt } from "@/lib/harnesses/hooks/adapter";
import { replyIn } from "@/lib/harnesses/hooks/decisions";
import { halted, isPaused, obeying, takeSteers } from "./control";
import { file, hold, withdrawLater } from "./hold";
import type { Session } from "./session";
import { firstOf, type GaveUp, gaveUp, type Waiter } from "./waiting";

/** Words for an agent whose turn has ended. `ids` are the request or directives that get a receipt for them. */
export type Reply = { kind: "reply"; text: string; ids: string[] };

function steered(session: Session): Waiter<Reply | GaveUp> {
  return obeying<Reply | GaveUp>(session, (steers) => {
    if (halted(session)) return gaveUp("The run was stopped.");
    const taken = isPaused(session) ? null : takeSteers(session, steers);
    return taken && { kind: "reply", ...taken };
  });
}

/** Waits for a steer. */
export async function awaitSteer(session: Session, others: Waiter<GaveUp>[]): Promise<Reply | null> {
  const ended = await firstOf(session, [steered(session), ...others]);
  return ended.kind === "reply" ? ended : null;
}

/** Asks a person what the agent should do next. A steer is an answer too. */
export async function awaitAnswer(session: Session, prompt: Prompt, others: Waiter<GaveUp>[]): Promise<Reply | null> {
  const { link, memory } = session;
  const request = await file(session, prompt);
  if (!request) return null;
  // Kept as a call, so that the next prompt withdraws it even if this process is killed.
  const call = request.id;
  memory.set("call", { call, tool: "", print: "", at: Date.now() }, call);
  memory.set("asked", { request: request.id }, call);
  const ended = await hold(session, request, [steered(session), ...others]);
  memory.take("asked", call);
  if (!memory.take("call", call) && ended.kind !== "reply") return null;
  if (ended.kind !== "closed") {
    withdrawLater(session, request, ended.kind === "reply" ? "A message was sent to the agent instead." : ended.reason);
    return ended.kind === "reply" ? ended : null;
  }
  const text = replyIn(ended.request);
  if (!text && ended.request.decision) link.report({ type: "receipt", of: request.id });
  return text ? { kind: "reply", text, ids: [request.id] } : null;
}

/** Notes that the agent is being given `text` and will work on. */
export function resumeWith({ memory }: Session, text: string): void {
  memory.set("injected", text);
  memory.set("phase", { is: "busy" });
  memory.take("reason");
  memory.take("words");
}

export function confirm({ link, memory }: Session, { text, ids }: Reply): void {
  memory.take("sentBackAt");
  link.report(...ids.map((of) => ({ type: "receipt" as const, of })), { type: "message", role: "user", text });
}
