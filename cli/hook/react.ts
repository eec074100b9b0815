import type { Happening, Reaction } from "@/lib/harnesses/hooks/adapter";
import { AT_THE_TERMINAL } from "@/lib/protocol/withdrawal";
import { dropRequest, withdrawStale } from "./calls";
import { halted, recall } from "./control";
import { decide, showAtTerminal } from "./decide";
import { apiFailed, compacted, endChildren, interrupted, prompted, sessionEnded, subagentEnded } from "./life";
import { isAlive } from "./processes";
import { readRecords, skipRecords } from "./records";
import { begin, finish, type Session } from "./session";
import { afterTool, beforeTool, callsOver } from "./tools";
import { turnEnd } from "./turn-end";

const CAN_HALT: Happening["kind"][] = ["before_tool", "permission", "after_tool", "turn_end"];

export async function react(session: Session, happening: Happening): Promise<Reaction | null> {
  const { memory } = session;
  if (happening.kind === "session_start") {
    // A conversation becomes a run at its first prompt: one that is only opened has nothing to show.
    memory.take("harness");
    if (happening.forked) skipRecords(session);
    return null;
  }
  if (happening.kind === "prompt") return prompted(session, happening);
  // Claude Code also ends helpers of its own that never began as a subagent.
  if ((happening.kind === "session_end" || happening.kind === "subagent_end") && !memory.get("harness")) return null;
  if (happening.kind === "session_end") endChildren(session, "The conversation has ended.");
  if (happening.kind !== "subagent_start") await recall(session);
  if (halted(session)) {
    readRecords(session);
    return CAN_HALT.includes(happening.kind) ? halted(session) : null;
  }
  // Neither begins a turn, and a start would show an idle run as working.
  if (happening.kind !== "session_end" && happening.kind !== "compacted") begin(session);

  switch (happening.kind) {
    case "before_tool":
      return beforeTool(session, happening);
    case "permission":
      return decide(session, happening);
    case "terminal_prompt":
      return showAtTerminal(session, happening);
    case "answered_at_terminal":
      dropRequest(session, happening.call, AT_THE_TERMINAL);
      return null;
    case "after_tool":
      return afterTool(session, happening);
    case "calls_over":
      return callsOver(session, happening);
    case "turn_end":
      return turnEnd(session, happening);
    case "subagent_start":
      return null;
    case "subagent_end":
      return subagentEnded(session, happening);
    case "compacted":
      return compacted(session, happening);
    case "api_failure":
      return apiFailed(session, happening);
    case "interrupt":
      return interrupted(session);
    case "session_end":
      return sessionEnded(session);
  }
}

/** Sends what is left. Requests go first, since finishing the run would withdraw them with less exact words. */
export async function wrapUp(session: Session): Promise<void> {
  const { link, memory, harness } = session;
  const died = !isAlive(harness.pid) && memory.get("harness")?.pid === harness.pid;
  if (died) endChildren(session, "The agent's process ended.");
  if (died && memory.get("phase")?.is !== "finished")
    finish(session, "unknown", "The agent's process ended without a word.");
  const hadNews = link.hasNews;
  link.save();
  await withdrawStale(session);
  if (hadNews || link.hasNews) await link.flush();
}
