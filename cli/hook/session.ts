import type { Adapter, Scene } from "@/lib/harnesses/hooks/adapter";
import type { Outcome } from "@/lib/protocol/events";
import { workplace } from "../workplace";
import type { Link } from "./link";
import { forgetOldRuns, type Memory } from "./memory";
import { processMemory, type RunNotes, runMemory } from "./notes";
import { isAlive } from "./processes";

/** What every part of the hook works with. */
export interface Session {
  adapter: Adapter;
  scene: Scene;
  link: Link;
  memory: Memory<RunNotes>;
  harness: RunNotes["harness"];
  /** Aborts when the harness tells the hook to end. */
  killed: AbortSignal;
}

export const isUnattended = ({ harness }: Session) => harness.headless || process.env.LOOPWATCH_UNATTENDED === "1";

/** Reports the run's start, once for each process that opens the conversation. */
export function begin(session: Session): void {
  const { adapter, scene, link, memory, harness } = session;
  const known = memory.get("harness");
  if (known && isAlive(known.pid)) return;
  memory.set("harness", harness);
  if (scene.agent) runMemory(scene.session).set("child", link.run, link.run);
  else processMemory(harness.pid).set("run", link.run);
  const { LOOPWATCH_PARENT, LOOPWATCH_RUN } = process.env;
  link.report({
    type: "run.started",
    harness: adapter.name,
    model: scene.model,
    title: scene.agent?.title,
    parent: scene.agent ? scene.session : LOOPWATCH_PARENT || LOOPWATCH_RUN || undefined,
    unattended: isUnattended(session),
    ...workplace(),
  });
  forgetOldRuns();
}

export function finish({ link, memory }: Session, outcome: Outcome, summary: string | undefined): void {
  memory.set("phase", { is: "finished" });
  memory.set("ending", { outcome, summary });
  // The server ends a pause with the run. A stop stays, since the agent may still try a tool.
  for (const { id, kind } of memory.all("control")) if (kind !== "stop") memory.take("control", id);
  link.report({ type: "run.finished", outcome, summary });
}
