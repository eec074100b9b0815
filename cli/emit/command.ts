import { randomUUID } from "node:crypto";
import type { Command } from "commander";
import { existingRun, newRunKey } from "@/cli/choose-run";
import { withClient } from "@/cli/client";
import { runOption } from "@/cli/options";
import { EXIT, say } from "@/cli/output";
import { plural } from "@/lib/protocol/text";
import { findConnection, LoopwatchError, type LoopwatchEvent, type Notice } from "@/lib/sdk";
import { readEvents } from "./read-events";

const EXAMPLE = `echo '{"run":"first","type":"message","text":"Hello"}' | loopwatch emit`;
/** Places are kept for the latest events only, since the input may never end. */
const MOST_PLACES = 200_000;
const BASE_FLUSH_MS = 2000;
const FLUSH_MS_PER_EVENT = 5;

export function registerEmit(program: Command): void {
  program
    .command("emit")
    .description("send events from standard input: one object, an array or JSON Lines")
    .addOption(runOption())
    .action(emit);
}

const identity = (event: Record<string, unknown>) => JSON.stringify([event.run, event.id]);

async function emit(flags: { run?: string }): Promise<void> {
  findConnection();
  if (process.stdin.isTTY)
    throw new LoopwatchError("usage", `emit reads events from standard input, as in: ${EXAMPLE}`);
  let fallback = existingRun(flags.run);
  const places = new Map<string, string>();
  const count = { read: 0, bad: 0 };
  const refuse = (where: string, error: string) => {
    count.bad++;
    say(`${where} was rejected: ${error}`);
  };
  const onNotice = (notice: Notice) => {
    // The spool is shared, so a rejected event may be another process's.
    const where = notice.kind === "rejected" && notice.event && places.get(identity(notice.event));
    if (where) refuse(where, notice.error);
    else say(notice.message);
  };

  await withClient(
    async (client) => {
      for await (const entries of readEvents(process.stdin)) {
        const events: LoopwatchEvent[] = [];
        for (const entry of entries) {
          count.read++;
          if ("error" in entry) refuse(entry.where, entry.error);
          else if (!isObject(entry.value)) refuse(entry.where, "an event must be a JSON object");
          else {
            // Among events that name their runs, one that names none is a mistake, which the server reports.
            if (count.read === 1 && !entry.value.run && !fallback) {
              fallback = newRunKey("emit");
              say(`No run was named, so these events start the run ${fallback}.`);
            }
            const event = { ...entry.value, run: entry.value.run ?? fallback, id: entry.value.id ?? randomUUID() };
            if (places.size === MOST_PLACES) places.clear();
            places.set(identity(event), entry.where);
            // The server is the one judge of an event's shape.
            events.push(event as LoopwatchEvent);
          }
        }
        client.report(events);
      }
      if (count.read === 0) say("There were no events on standard input.");
      const { kind } = await client.flush({ timeoutMs: BASE_FLUSH_MS + count.read * FLUSH_MS_PER_EVENT });
      const rejected = count.bad > 0 ? `; ${count.bad} rejected` : "";
      if (kind === "sent" && count.read > 0) say(`Sent ${plural(count.read - count.bad, "event")}${rejected}.`);
      return EXIT.ok;
    },
    { refusalFails: true, onNotice },
  );
  if (count.bad > 0) process.exitCode = EXIT.usage;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
