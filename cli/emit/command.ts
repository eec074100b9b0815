import { randomUUID } from "node:crypto";
import type { Command } from "commander";
import { existingRun, newRunKey } from "@/cli/client/choose-run";
import { commandConnection, withClient } from "@/cli/client/connect";
import { runOption } from "@/cli/terminal/options";
import { EXIT, printMessage } from "@/cli/terminal/output";
import { LoopwatchError, type LoopwatchEvent, type Notice } from "@/lib/sdk";
import { flushMs } from "@/lib/sdk/config";
import { plural } from "@/lib/text/format";
import { isObject } from "@/lib/values/json";
import { readEvents } from "./read-events";

const EXAMPLE = `echo '{"run":"first","type":"message","text":"Hello"}' | loopwatch emit`;
/** The line number is kept for the latest events only, since the input may never end. */
const MAX_LOCATIONS = 200_000;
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
  commandConnection(flags.run);
  if (process.stdin.isTTY)
    throw new LoopwatchError("usage", `emit reads events from standard input, as in: ${EXAMPLE}`);
  let fallback = existingRun(flags.run);
  const locations = new Map<string, string>();
  const count = { read: 0, bad: 0 };
  const refuse = (where: string, error: string) => {
    count.bad++;
    printMessage(`${where} was rejected: ${error}`);
  };
  const onNotice = (notice: Notice) => {
    // The spool is shared, so a rejected event may be another process's.
    const where = notice.kind === "rejected" && notice.event && locations.get(identity(notice.event));
    if (where) refuse(where, notice.error);
    else printMessage(notice.message);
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
              printMessage(`No run was named, so these events start the run ${fallback}.`);
            }
            const event = { ...entry.value, run: entry.value.run ?? fallback, id: entry.value.id ?? randomUUID() };
            if (locations.size === MAX_LOCATIONS) locations.clear();
            locations.set(identity(event), entry.where);
            // Only the server validates an event.
            events.push(event as LoopwatchEvent);
          }
        }
        client.report(events);
      }
      if (count.read === 0) printMessage("There were no events on standard input.");
      const { kind } = await client.flush({ timeoutMs: flushMs(BASE_FLUSH_MS) + count.read * FLUSH_MS_PER_EVENT });
      const rejected = count.bad > 0 ? `; ${count.bad} rejected` : "";
      if (kind === "sent" && count.read > 0)
        printMessage(`Sent ${plural(count.read - count.bad, "event")}${rejected}.`);
      return EXIT.ok;
    },
    { run: fallback, refusalFails: true, onNotice },
  );
  if (count.bad > 0) process.exitCode = EXIT.usage;
}
