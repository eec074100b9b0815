import type { Failure, HappeningOf, Reaction } from "@/lib/harnesses/hooks/adapter";
import { oneLine } from "@/lib/harnesses/hooks/prompts";
import { AT_THE_TERMINAL } from "@/lib/protocol/withdrawal";
import { closeCalls } from "./calls";
import { exchange, halted, isPaused, passOn } from "./control";
import { runMemory } from "./notes";
import { readRecords, reportWords } from "./records";
import { begin, finish, type Session } from "./session";

export async function prompted(session: Session, happening: HappeningOf<"prompt">): Promise<Reaction | null> {
  const { link, memory, harness, scene } = session;
  const { text } = happening;
  const injected = memory.take("injected");
  const fromPerson = happening.typed && !(injected && text.includes(injected.slice(0, 40)));
  if (!fromPerson && halted(session)) return halted(session);
  begin(session);
  readRecords(session);
  closeCalls(session, AT_THE_TERMINAL);
  memory.set("phase", { is: "busy" });
  for (const note of ["reason", "failure", "words"] as const) memory.take(note);
  if (fromPerson) {
    // A stop ends a turn, not the person's right to begin another.
    if (halted(session)) for (const { id } of memory.all("control")) memory.take("control", id);
    for (const note of ["sentBackAt", "continuations"] as const) memory.take(note);
    // With a fixed id only the first prompt counts, also when the conversation is resumed.
    const title = scene.agent?.title ?? oneLine(text.trim().split("\n", 1)[0] ?? "");
    if (text.trim()) link.report({ type: "run.started", id: "first-prompt", title, goal: text });
    link.report({ type: "message", role: "user", text });
  } else link.report({ type: "run.started" });
  const atDesk = fromPerson && !harness.headless && !scene.agent;
  const [steers] = await Promise.all([exchange(session), atDesk && link.sawTyping()]);
  const steer = halted(session) ? undefined : passOn(session, steers);
  return halted(session) ?? (steer ? { kind: "inform", text: steer } : null);
}

export function apiFailed(session: Session, { message, rateLimited, retryAt }: Failure & { retryAt?: number }): null {
  const { link, memory, harness, scene } = session;
  const text = `${rateLimited ? "The model's API is rate limiting" : "The model's API failed"}: ${message}`;
  link.report({ type: "api.failed", text, rateLimited });
  // A retry that comes within a minute is no news.
  if (retryAt && retryAt - Date.now() < 60_000) return null;
  if (!retryAt && (harness.headless || scene.agent)) finish(session, "failed", text);
  else
    link.report({
      type: "run.idle",
      reason: rateLimited ? "rate_limited" : "resource_down",
      message: text,
      until: retryAt,
    });
  if (!retryAt && !harness.headless && !scene.agent) memory.set("phase", { is: "idle" });
  return null;
}

export function compacted(session: Session, { trigger }: HappeningOf<"compacted">): null {
  const { link, memory, scene } = session;
  // An old conversation that was only opened and compacted is no run yet.
  if (!scene.agent && !memory.get("phase")) return null;
  link.report({ type: "context.compacted", trigger, text: "The conversation was compacted." });
  // That reopens a finished run, and no turn follows to end it again.
  const ending = memory.get("phase")?.is === "finished" && memory.get("ending");
  if (ending) finish(session, ending.outcome, ending.summary);
  return null;
}

/** No hook tells of a subagent that ends with its parent, and its run would go silent. */
export function endChildren(session: Session, summary: string): void {
  for (const run of session.memory.all("child")) {
    const child = { ...session, link: session.link.forRun(run), memory: runMemory(run) };
    // Finishing would lift a pause.
    if (child.memory.get("phase")?.is !== "finished" && !isPaused(child)) finish(child, "cancelled", summary);
  }
}

export function interrupted(session: Session): null {
  const message = "Interrupted at the terminal.";
  closeCalls(session, message);
  if (session.scene.agent) finish(session, "cancelled", message);
  else {
    session.memory.set("phase", { is: "interrupted" });
    session.link.report({ type: "run.idle", reason: "needs_person", message });
  }
  return null;
}

export function subagentEnded(session: Session, { lastWords }: HappeningOf<"subagent_end">): null {
  readRecords(session);
  reportWords(session, lastWords);
  closeCalls(session, "The subagent has ended.");
  finish(session, "unknown", session.memory.get("words"));
  return null;
}

export function sessionEnded(session: Session): null {
  const { adapter, memory, harness } = session;
  readRecords(session);
  closeCalls(session, "The conversation has ended.");
  memory.take("harness");
  const [phase, failure, stated] = [memory.get("phase")?.is, memory.get("failure"), memory.get("reason")];
  // A headless run that left saying why stays on the Now screen with its reason.
  if (phase === "finished" || (phase === "idle" && harness.headless)) return null;
  if (failure && phase === "busy") apiFailed(session, failure);
  if (memory.get("phase")?.is === "finished") return null;
  if (phase === "idle") finish(session, stated?.reason === "no_work" ? "succeeded" : "unknown", memory.get("words"));
  else if (phase === "interrupted" || !harness.headless)
    finish(session, "cancelled", "The conversation was closed in the middle of a turn.");
  else
    finish(
      session,
      "failed",
      `${adapter.label} exited in the middle of a turn: it was ended, or the model's API failed.`,
    );
  return null;
}
