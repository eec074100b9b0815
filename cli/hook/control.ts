import type { Reaction } from "@/lib/harnesses/hooks/adapter";
import type { Directive } from "@/lib/protocol/directives";
import { fetchDirectives } from "@/lib/sdk/directives";
import { POLL } from "@/lib/sdk/requests";
import { persist, sleep } from "@/lib/sdk/retry";
import { refusalError } from "@/lib/sdk/transport";
import { finish, type Session } from "./session";
import { firstOf, type Waiter, watching } from "./waiting";

/** Claude Code cuts a hook's text at 10,000 characters. Steers that do not fit together go with the next step. */
const MOST_STEER_CHARS = 9000;

export function halted({ memory }: Session): Reaction | null {
  const stop = memory.all("control").find(({ kind }) => kind === "stop");
  return stop
    ? { kind: "halt", text: `${stop.by} stopped this run in Loopwatch. Call no more tools, and end your turn now.` }
    : null;
}

/** Read from the directives' own dates, so that it does not matter which of several hooks saw which. */
export function isPaused({ memory }: Session): boolean {
  const latest = memory.all("control").sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  return latest.at(-1)?.kind === "pause";
}

function note({ memory }: Session, { id, kind, by, createdAt }: Directive, how: "claim" | "set"): boolean {
  const isNew = memory[how]("control", { id, kind, by, createdAt }, id) !== false;
  // A full disk still allows deleting, and without this note the next call asks the server.
  if (!memory.isSaved) memory.take("harness");
  return isNew;
}

/** The server tells a pause or stop only until its receipt. Where the note of one may be lost, it is asked again. */
export async function recall(session: Session): Promise<void> {
  const { link, memory } = session;
  if (memory.get("harness") && memory.isSound("control")) return;
  const standing = await link.standing();
  if (standing.kind === "ok" && standing.body.control) note(session, standing.body.control, "set");
}

/** Applies pause, resume and stop, and gives the steers, which only some moments can pass on. */
export function obey(session: Session, directives: Directive[]): Directive[] {
  const { adapter, link, memory } = session;
  for (const directive of directives) {
    const { id, kind, by } = directive;
    if (kind === "steer") continue;
    if (!["pause", "resume", "stop"].includes(kind)) {
      link.report({
        type: "receipt",
        of: id,
        applied: false,
        unsupported: true,
        note: "This hook is older than the server.",
      });
    } else {
      const isNew = note(session, directive, "claim");
      // Also for one that is known, since the hook that noted it may have been killed before its receipt.
      link.report({
        type: "receipt",
        id: `receipt-${id}`,
        of: id,
        note: kind === "stop" ? adapter.stopNote : undefined,
      });
      if (isNew && kind === "stop") finish(session, "cancelled", `Stopped by ${by}.`);
    }
  }
  return directives.filter(({ id, kind }) => kind === "steer" && !memory.get("steered", id));
}

/** Sends what was reported and obeys the reply. Gives the steers that wait. */
export const exchange = async (session: Session) => obey(session, await session.link.flush());

/** Takes the steers that no other hook has taken. The caller passes on their `text`, and sends their receipts. */
export function takeSteers({ memory }: Session, steers: Directive[]): { text: string; ids: string[] } | null {
  const taken = { text: "", ids: [] as string[] };
  for (const { id, by, text } of steers) {
    const said = `Message from ${by}, sent through Loopwatch: ${text}`;
    if (taken.text && taken.text.length + said.length > MOST_STEER_CHARS) break;
    if (!memory.claim("steered", true, id)) continue;
    taken.text += taken.text ? `\n\n${said}` : said;
    taken.ids.push(id);
  }
  return taken.ids.length > 0 ? taken : null;
}

/** The steers as a text for the agent, with their receipts sent. */
export function passOn(session: Session, steers: Directive[]): string | undefined {
  const taken = takeSteers(session, steers);
  for (const id of taken?.ids ?? []) session.link.report({ type: "receipt", of: id });
  return taken?.text;
}

/** Obeys directives as they come, until `done` finds something. */
export const obeying =
  <T>(session: Session, done: (steers: Directive[]) => T | null | Promise<T | null>): Waiter<T> =>
  async (signal) => {
    const { link } = session;
    while (!signal.aborted) {
      const began = Date.now();
      const poll = () => fetchDirectives(link.connection, link.run, { waitSeconds: POLL.seconds, signal });
      const reply = await persist(poll, { signal });
      if (reply.kind === "refused") throw refusalError(link.connection, reply);
      if (reply.kind === "away" || signal.aborted) break;
      const steers = obey(session, reply.body.items);
      // Also sends whatever was spooled while the server was away.
      await link.flush(signal);
      const found = signal.aborted ? null : await done(steers);
      if (found !== null) return found;
      // A steer that cannot be passed on yet makes every poll return at once.
      await sleep(began + 1000 - Date.now(), signal);
    }
    return null;
  };

/** Holds while the run is paused. Null means go on. */
export async function holdWhilePaused(session: Session): Promise<Reaction | null> {
  if (halted(session) || !isPaused(session)) return halted(session);
  const { link, memory } = session;
  await link.flush();
  const isOver = async () => {
    // A run that a reviewer has closed can be sent no resume.
    const standing = await link.standing();
    if (standing.kind === "ok" && standing.body.run?.state === "finished" && !halted(session)) {
      for (const { id } of memory.all("control")) memory.take("control", id);
    }
    return isPaused(session) ? null : true;
  };
  const ended = await firstOf(session, [
    obeying(session, isOver),
    watching(() => (isPaused(session) ? null : true)),
  ]).catch(() => false);
  if (ended === true) return halted(session);
  return { kind: "deny", text: "This run is paused in Loopwatch, so the call was not made. End your turn." };
}
