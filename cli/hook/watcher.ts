// Some harnesses call no hook when the model's API fails or the person presses Esc. A watcher process reads that from
// the transcript.
import type { Reaction, TranscriptEntry } from "@/lib/harnesses/shared/hooks/adapter";
import { type Hook, isUnattended } from "./hook";
import { listen } from "./listener";
import { isAlive } from "./processes";
import * as on from "./state/machine";
import { TURN } from "./state/machine";
import { entriesAfter, readTranscript } from "./transcript";
import { firstOf, polling } from "./waiting";

/** Keeps the entries that show that the turn has ended or goes on. A message that is written again after Esc shows neither. */
export function turnActivityFilter(): (entry: TranscriptEntry) => boolean {
  const seen = { usage: new Set<string>(), call: new Set<string>() };
  return (entry) => {
    if (entry.kind !== "usage" && entry.kind !== "call") return ["failure", "interrupt"].includes(entry.kind);
    const isNew = !seen[entry.kind].has(entry.call);
    seen[entry.kind].add(entry.call);
    return isNew;
  };
}

/** Runs for as long as a terminal's turn, and reports its end if no hook does. */
export async function watchTurn(hook: Hook): Promise<Reaction | null> {
  const { client, state, context, harness } = hook;
  const file = context.records;
  if (typeof file !== "string") return null;
  state.apply(on.watcherStarted, { pid: process.pid });
  // Its own position in the transcript, since the hooks need every entry too.
  let position = state.files.get("read");
  const isActivity = turnActivityFilter();
  const ended = await firstOf(hook, [
    polling(() => {
      if (state.files.get("watcher") !== process.pid || !state.is(TURN.busy)) return { kind: "over" } as const;
      const read = entriesAfter(hook, file, position);
      position = read?.position ?? position;
      const last = read?.entries.filter(isActivity).at(-1);
      return last?.kind === "failure" || last?.kind === "interrupt" ? last : null;
    }),
  ]);
  if (ended.kind === "interrupt") {
    readTranscript(hook);
    state.apply(on.turnInterrupted);
  } else if (ended.kind === "failure") {
    readTranscript(hook);
    state.apply(on.apiFailed, ended);
    return listen(hook);
  } else if (ended.kind === "gave_up" && !isAlive(harness.pid)) {
    const status = await client.hostStatus();
    const nobodyThere = isUnattended(hook) || (status.kind === "ok" && status.body.away);
    if (nobodyThere) state.apply(on.harnessCrashed, harness);
  }
  return null;
}
