import { attachmentIdOf } from "@/lib/core/attachments/content";
import { bestSource } from "@/lib/core/state/usage";
import { SOURCES, type Source } from "@/lib/protocol/events";
import { LIMITS } from "@/lib/protocol/limits";
import { isDeeperThan, type JsonObject, mapTexts } from "@/lib/values/json";
import type { Format } from "../shared/transcripts/format";
import { digest } from "../shared/transcripts/ids";
import { integer, text } from "../shared/values";

/** The server's own entries, such as requests and decisions. An agent's token must not be able to write those. */
const isServerEntry = (record: JsonObject) => text(record.type)?.startsWith("x_loopwatch.") === true;
const bytesIn = ({ type, base64 }: JsonObject) =>
  type === "x_loopwatch.attachment" && typeof base64 === "string" ? Buffer.from(base64, "base64") : null;
const sourceOf = (event: JsonObject) => SOURCES.find((source) => source === event.source) ?? "live";

/** Names the count that an event adds to, if it is one that a run takes from its best source alone. */
function countOf({ run, type }: JsonObject): string | undefined {
  if (type === "usage") return `usage ${text(run)}`;
  return type === "tool.started" || type === "tool.finished" ? `tools ${text(run)}` : undefined;
}

/** Events as the API gives them. They keep their ids, so in the project that they came from they are duplicates. */
export const format: Format = {
  recognises: (record) => isServerEntry(record) || (typeof record.run === "string" && typeof record.type === "string"),
  open(builder) {
    const reported = new Map<string, Partial<Record<Source, true>>>();
    /** A text that the server masked has other bytes than were sent, and so another id when it is sent again. */
    const newIds = new Map<unknown, string>();
    return {
      survey(event) {
        const bytes = bytesIn(event);
        if (bytes && attachmentIdOf(bytes) !== event.id) newIds.set(event.id, attachmentIdOf(bytes));
        const count = countOf(event);
        if (count) reported.set(count, { ...reported.get(count), [sourceOf(event)]: true });
      },
      read(record) {
        const { receivedAt: _receivedAt, ...event } = record;
        const [run, type, count] = [text(event.run), text(event.type), countOf(event)];
        const bytes = bytesIn(event);
        if (bytes) builder.attachments.push({ name: text(event.name) ?? "attachment", bytes });
        else if (isServerEntry(event))
          builder.notes.add("requests, decisions and other entries of the server were left out");
        else if (!run || !type) builder.notes.add("lines without `run` and `type` were left out");
        else if (isDeeperThan(event, LIMITS.nesting))
          builder.notes.add("events that are nested too deeply were left out");
        // All become `import` events, so those that a better source outranked would now count as well.
        else if (!count || bestSource(reported.get(count) ?? {}) === sourceOf(event)) {
          const id = text(event.id) ?? `${integer(event.id) ?? digest(builder.seq, JSON.stringify(event))}`;
          const current = newIds.size > 0 ? mapTexts(event, (value) => newIds.get(value) ?? value) : event;
          builder.addEvent({ ...current, run, type, id });
        }
      },
    };
  },
};
