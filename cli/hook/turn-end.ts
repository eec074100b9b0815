import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { HappeningOf, Prompt, Reaction } from "@/lib/harnesses/hooks/adapter";
import { keepGoing } from "@/lib/harnesses/hooks/keep-going";
import { whatNext } from "@/lib/harnesses/hooks/prompts";
import type { Standing } from "@/lib/protocol/hosts";
import { closeCalls } from "./calls";
import { exchange, halted, holdWhilePaused, isPaused, takeSteers } from "./control";
import { backAtDesk } from "./hold";
import { readRecords, reportWords } from "./records";
import { awaitAnswer, confirm, type Reply, resumeWith } from "./reply";
import { finish, isUnattended, type Session } from "./session";

/** How the agent can call the CLI, which in a checkout is not on its PATH. */
function cliCommand(): string {
  if ((process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, "loopwatch"))))
    return "loopwatch";
  return `node ${JSON.stringify(join(dirname(process.argv[1] ?? ""), "..", "bin", "loopwatch.cjs"))}`;
}

async function goOn(session: Session, next: Reply | { kind: "send_back"; text: string }): Promise<Reaction | null> {
  const { link, memory } = session;
  const held = await holdWhilePaused(session);
  if (held) {
    const ids = next.kind === "reply" ? next.ids : [];
    for (const of of ids)
      link.report({ type: "receipt", of, applied: false, note: "The run was stopped or stayed paused." });
    return halted(session) ?? rest(session);
  }
  if (next.kind === "reply") confirm(session, next);
  // Not a user's message, which would count as a fresh start and hide that the agent is going in circles.
  else link.report({ type: "run.sent_back", text: next.text });
  resumeWith(session, next.text);
  memory.set("continuations", (memory.get("continuations") ?? 0) + 1);
  return { kind: "continue", text: next.text };
}

/** Lets the turn end. `ask` is left to the listener, which holds no terminal. */
function rest(session: Session, ask?: Prompt): null {
  const { adapter, link, memory, harness } = session;
  const stated = memory.get("reason");
  memory.take("continuations");
  if (harness.headless && (!stated || stated.reason === "no_work")) {
    // An agent that merely exits has not said that it succeeded.
    finish(session, stated ? "succeeded" : "unknown", stated?.message ?? memory.get("words"));
    return null;
  }
  const why =
    stated ?? (ask ? { reason: "needs_person" as const, message: ask.title } : { reason: "unexplained" as const });
  link.report({ type: "run.idle", ...why });
  memory.set("phase", { is: "idle", ask: adapter.wake === "never" ? undefined : ask });
  return null;
}

function whatKeepGoingWants(session: Session, standing: Standing | null) {
  const { memory } = session;
  if (!standing?.keepGoing || !isUnattended(session) || memory.get("reason")) return null;
  return keepGoing(standing, memory.get("sentBackAt"), cliCommand());
}

export async function turnEnd(session: Session, happening: HappeningOf<"turn_end">): Promise<Reaction | null> {
  const { adapter, link, memory, harness } = session;
  readRecords(session);
  reportWords(session, happening.lastWords);
  closeCalls(session, "The turn has ended.");
  link.report({ type: "heartbeat" });
  const steers = await exchange(session);
  if (halted(session)) return halted(session);

  // Past its cap, the harness would drop the words that a receipt had called delivered.
  const canContinue = (memory.get("continuations") ?? 0) < (adapter.mostContinuations ?? Number.POSITIVE_INFINITY);
  const steer = canContinue && (harness.headless || !isPaused(session)) ? takeSteers(session, steers) : null;
  if (steer) return goOn(session, { kind: "reply", ...steer });
  // The harness begins another turn when that work ends.
  if (happening.workInBackground && isUnattended(session)) return null;

  const reply = await link.standing();
  const standing = reply.kind === "ok" ? reply.body : null;
  const idle = standing?.run?.idle;
  if (idle && idle.reason !== "unexplained")
    memory.set("reason", { reason: idle.reason, message: idle.message ?? undefined });
  const wanted = whatKeepGoingWants(session, standing);
  if (wanted?.kind === "send_back" && canContinue) {
    memory.set("sentBackAt", standing?.run?.toolCalls ?? 0);
    // An agent that does nothing more would be sent back for ever if this were forgotten.
    if (memory.isSaved) return goOn(session, wanted);
  }
  const away = !harness.headless && standing?.away;
  if (!away && wanted?.kind !== "ask") return rest(session);
  const question = whatNext(memory.get("words"), wanted?.kind === "ask" ? wanted.why : undefined);
  if (!canContinue || !(away || harness.headless)) return rest(session, question);
  const answer = await awaitAnswer(session, question, harness.headless ? [] : [backAtDesk(session)]);
  return answer ? goOn(session, answer) : (halted(session) ?? rest(session));
}
