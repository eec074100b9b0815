// The program that harnesses call: `hook.cjs HARNESS [--gate] [--listen | --watch]`, with a JSON payload on standard input.
import { type Adapter, HARNESS_NAMES, type Reaction, type Scene } from "@/lib/harnesses/hooks/adapter";
import { ADAPTERS } from "@/lib/harnesses/hooks/all";
import type { Fields } from "@/lib/harnesses/hooks/fields";
import { INTERRUPTED } from "@/lib/protocol/withdrawal";
import { findConnection } from "@/lib/sdk/config";
import { messageOf } from "@/lib/sdk/errors";
import { parseObject } from "@/lib/sdk/transport";
import { undecided } from "./decide";
import { answerDoctor } from "./doctor";
import { Link } from "./link";
import { leaveBehind, listen } from "./listen";
import { faultMemory, type RunNotes, runMemory } from "./notes";
import { harnessProcess, isAlive } from "./processes";
import { react, wrapUp } from "./react";
import type { Session } from "./session";
import { readInput, write } from "./stdio";
import { watchTurn } from "./watch-turn";

const [name, ...flags] = process.argv.slice(2);
const [gate, listening, watching] = [flags.includes("--gate"), flags.includes("--listen"), flags.includes("--watch")];

function noteFault(error: unknown): void {
  faultMemory().set("fault", { at: Date.now(), message: messageOf(error) });
}

function harnessOf(adapter: Adapter, scene: Scene): RunNotes["harness"] {
  const known = runMemory(scene.session).get("harness");
  // One that was left behind is no child of the harness, which may have ended before it started.
  if (known && (listening || watching || isAlive(known.pid))) return known;
  const found = harnessProcess();
  return { pid: found.pid, headless: adapter.isHeadless({ ...found, env: process.env }), since: Date.now() };
}

function openSession(adapter: Adapter, scene: Scene, harness: RunNotes["harness"]): Session {
  const key = scene.agent?.run ?? scene.session;
  const killed = new AbortController();
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) {
    process.on(signal, () => killed.abort(INTERRUPTED));
  }
  const link = new Link(findConnection(), key, noteFault);
  return { adapter, scene, link, memory: runMemory(key), harness, killed: killed.signal };
}

async function serve(adapter: Adapter, scene: Scene, payload: Fields): Promise<number> {
  const happening = listening || watching ? null : adapter.happening(payload, { gate });
  if (!happening && !listening && !watching) return 0;
  const harness = harnessOf(adapter, scene);
  let reaction: Reaction | null | undefined;
  try {
    const session = openSession(adapter, scene, harness);
    try {
      reaction = await (happening ? react(session, happening) : watching ? watchTurn(session) : listen(session));
    } finally {
      await wrapUp(session);
    }
    const phase = adapter.wake !== "hook" && !harness.headless && !scene.agent && session.memory.get("phase")?.is;
    if (happening?.kind === "turn_end" && phase === "idle") leaveBehind(session, "--listen", payload);
    if (happening?.kind === "prompt" && phase === "busy") leaveBehind(session, "--watch", payload);
  } catch (error) {
    noteFault(error);
    const asks = happening && "prompt" in happening && happening.prompt && happening.kind !== "terminal_prompt";
    if (asks && reaction === undefined) reaction = undecided(`Loopwatch failed: ${messageOf(error)}`);
  }
  if (listening && reaction?.kind === "continue" && adapter.name === "claude-code") {
    // This is how a hook in the background wakes Claude Code.
    await write("stderr", reaction.text);
    return 2;
  }
  const output = reaction && adapter.output(reaction, payload, { env: process.env, headless: harness.headless });
  if (output) await write("stdout", JSON.stringify(output));
  return 0;
}

async function main(): Promise<number> {
  const known = HARNESS_NAMES.find((one) => one === name);
  if (!known) throw new Error(`The first argument must be one of ${HARNESS_NAMES.join(", ")}.`);
  const given = flags.find((flag) => flag.startsWith("--payload="))?.slice("--payload=".length);
  const payload = parseObject(given ?? (await readInput()));
  // `doctor` checks that the very command in the settings starts and finds the server.
  if (payload?.loopwatch_doctor) return answerDoctor();
  const scene = payload && ADAPTERS[known].scene(payload);
  if (!scene) throw new Error("The payload is not a JSON object with a session id.");
  return serve(ADAPTERS[known], scene, payload);
}

main()
  .catch(async (error: unknown) => {
    noteFault(error);
    await write("stderr", `loopwatch: ${messageOf(error)}`);
    // 2 blocks the call, which only a gate must do: it is all that stands before a tool that is allowed in advance.
    return gate ? 2 : 1;
  })
  .then((code) => process.exit(code));
