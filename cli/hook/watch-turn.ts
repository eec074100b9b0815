// Codex calls no hook when the model's API fails, and Gemini CLI none for Esc either. Their transcripts say so.
import type { Reaction, Recorded } from "@/lib/harnesses/hooks/adapter";
import { apiFailed, interrupted } from "./life";
import { listen } from "./listen";
import { isAlive } from "./processes";
import { readRecords, recordsAfter } from "./records";
import { isUnattended, type Session } from "./session";
import { firstOf, watching } from "./waiting";

/** Whether a record tells that the turn has ended, or goes on. Gemini CLI writes a message again after Esc. */
export function tellingRecords(): (record: Recorded) => boolean {
  const seen = new Set<string>();
  return (record) => {
    if (record.kind !== "usage" && record.kind !== "call") return ["failure", "interrupt"].includes(record.kind);
    const key = `${record.kind} ${record.call}`;
    const isNew = !seen.has(key);
    seen.add(key);
    return isNew;
  };
}

/** Stays beside a terminal's turn, and reports its end if no hook does. */
export async function watchTurn(session: Session): Promise<Reaction | null> {
  const { link, memory, scene, harness } = session;
  const file = scene.records;
  if (typeof file !== "string") return null;
  memory.set("watcher", process.pid);
  // A place of its own in the transcript, since the hooks need every record too.
  let read = memory.get("read");
  const tells = tellingRecords();
  const ended = await firstOf(session, [
    watching(() => {
      if (memory.get("watcher") !== process.pid || memory.get("phase")?.is !== "busy") return { kind: "over" } as const;
      const news = recordsAfter(session, file, read);
      read = news?.read ?? read;
      const last = news?.found.filter(tells).at(-1);
      return last?.kind === "failure" || last?.kind === "interrupt" ? last : null;
    }),
  ]);
  if (ended.kind === "failure" || ended.kind === "interrupt") {
    readRecords(session);
    if (ended.kind === "interrupt") return interrupted(session);
    apiFailed(session, ended);
    return listen(session);
  }
  if (ended.kind === "gave_up" && !isAlive(harness.pid)) {
    // With nobody there to have closed it, it crashed: the run stays open, so that its silence raises the alarm.
    const standing = await link.standing();
    const nobodyThere = isUnattended(session) || (standing.kind === "ok" && standing.body.away);
    if (nobodyThere && memory.get("harness")?.pid === harness.pid) memory.take("harness");
  }
  return null;
}
