// Between turns no hook runs, so a listener stays behind to carry a person's reply to the idle terminal.
import type { Reaction } from "@/lib/harnesses/hooks/adapter";
import type { Fields } from "@/lib/harnesses/hooks/fields";
import { AT_THE_TERMINAL } from "@/lib/protocol/withdrawal";
import { childProcess } from "../child-process";
import { withdrawStale } from "./calls";
import { halted } from "./control";
import { readRecords } from "./records";
import { awaitAnswer, awaitSteer, confirm, type Reply, resumeWith } from "./reply";
import type { Session } from "./session";
import { firstOf, gaveUp, watching } from "./waiting";

/** Starts the listener or the watcher, for a harness that runs no hook in the background. */
export function leaveBehind({ adapter }: Session, role: "--listen" | "--watch", given: Fields): void {
  const { session_id, transcript_path, cwd } = given;
  const payload = JSON.stringify({ session_id, transcript_path, cwd, hook_event_name: "" });
  const args = [process.argv[1] ?? "", adapter.name, role, `--payload=${payload}`];
  childProcess()
    .spawn(process.execPath, args, { detached: true, stdio: "ignore", windowsHide: true })
    .on("error", () => {})
    .unref();
}

/** Null once the agent has it, or why it could not be given. */
function wake({ adapter, scene }: Session, { text }: Reply): string | null {
  if (adapter.wake === "hook") return null;
  if (adapter.wake === "never") {
    return `${adapter.label} takes no message once its turn has ended. With Away on, it waits for one before it ends.`;
  }
  const [program = "", ...args] = adapter.wake(scene.session, text);
  const { status, stderr, error } = childProcess().spawnSync(program, args, { encoding: "utf8", timeout: 60_000 });
  return status === 0 ? null : `\`${program} ${args[0]}\` failed: ${error?.message ?? stderr.trim()}`;
}

export async function listen(session: Session): Promise<Reaction | null> {
  const { adapter, link, memory, harness } = session;
  if (harness.headless) return null;
  memory.set("listener", process.pid);
  const phase = () => (memory.get("listener") === process.pid ? memory.get("phase")?.is : "replaced");
  // Claude Code starts it beside the hook that ends the turn, which may hold for hours or go on with the turn.
  if ((await firstOf(session, [watching(() => (phase() === "busy" ? null : phase()))])) !== "idle") return null;
  const movedOn = [watching(() => (phase() === "idle" ? null : gaveUp(AT_THE_TERMINAL)))];
  // The turn's last lines reach the transcript only after that hook.
  readRecords(session);
  await link.flush();

  const ask = memory.get("phase")?.ask;
  let reply = ask ? await awaitAnswer(session, ask, movedOn) : null;
  await withdrawStale(session);
  for (; !halted(session); reply = null) {
    reply ??= await awaitSteer(session, movedOn);
    if (!reply) break;
    memory.set("injected", reply.text);
    const note = wake(session, reply);
    if (note === null) {
      resumeWith(session, reply.text);
      confirm(session, reply);
      return adapter.wake === "hook" ? { kind: "continue", text: reply.text } : null;
    }
    const unsupported = adapter.wake === "never";
    for (const of of reply.ids) link.report({ type: "receipt", of, applied: false, unsupported, note });
    await link.flush();
  }
  return null;
}
