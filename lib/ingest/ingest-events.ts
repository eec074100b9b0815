import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { Agent } from "@/lib/access/caller";
import { queuedDirectives } from "@/lib/directives/read";
import type { IngestReply } from "@/lib/protocol/events";
import { settleRuns } from "@/lib/runs/log/settle";
import { runUrl } from "@/lib/runs/read";
import { type EventDraft, readEvent } from "./read-event";
import { SLICE_READ_MS, sliceSize } from "./slice";
import { type Item, parseItem } from "./split-body";
import { storeEvents } from "./store-events";
import { takeTurn } from "./take-turn";

const MAX_WARNINGS = 20;

/** Stores a batch in slices, yielding between them. A bad event is reported and never sinks the rest. */
export async function ingestEvents(agent: Agent, items: Item[]): Promise<IngestReply> {
  const receivedAt = Date.now();
  const rejected: IngestReply["rejected"] = [];
  const warnings = new Set<string>();
  const runIds = new Map<string, string>();
  const unsettled = new Set<string>();
  let accepted = 0;

  for (let index = 0; index < items.length; ) {
    if (index > 0) await yieldToOthers();
    const drafts: EventDraft[] = [];
    const readUntil = performance.now() + SLICE_READ_MS;
    do {
      const item = parseItem(items[index] ?? { value: null });
      const reading = "error" in item ? item : readEvent(item.value, receivedAt, index);
      if ("error" in reading) rejected.push({ index, error: reading.error });
      else {
        drafts.push(reading.draft);
        if (!runIds.has(reading.draft.body.run)) runIds.set(reading.draft.body.run, "");
        for (const warning of reading.warnings) warnings.add(warning);
      }
      index += 1;
    } while (index < items.length && drafts.length < sliceSize() && performance.now() < readUntil);
    if (drafts.length === 0) continue;

    const stored = await takeTurn(agent, () => storeEvents(agent.projectId, drafts));
    accepted += stored.accepted;
    for (const { key, id } of stored.runs) runIds.set(key, id);
    for (const id of stored.unsettled) unsettled.add(id);
  }
  await settleRuns([...unsettled]);

  return {
    accepted,
    duplicates: items.length - rejected.length - accepted,
    rejected,
    warnings: [...warnings].slice(0, MAX_WARNINGS),
    runs: [...runIds].map(([key, id]) => ({ key, id, url: runUrl(agent, id) })),
    directives: await queuedDirectives([...runIds.values()]),
  };
}
