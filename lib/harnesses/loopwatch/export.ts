import { bestSource } from "@/lib/diagnosis/usage";
import type { Format } from "@/lib/harnesses/transcripts/format";
import { digest, integer, text } from "@/lib/harnesses/transcripts/values";
import { SOURCES, type Source } from "@/lib/protocol/events";
import { isDeeperThan, type JsonObject } from "@/lib/protocol/json";
import { LIMITS } from "@/lib/protocol/limits";

/** The server's own entries, such as requests and decisions. An agent's token must not be able to write those. */
const isServerEntry = (record: JsonObject) => text(record.type)?.startsWith("x_loopwatch.") === true;
const sourceOf = (event: JsonObject) => SOURCES.find((source) => source === event.source) ?? "live";

/** Names the count that an event adds to, if it is one that a run takes from its best source alone. */
function countOf({ run, type }: JsonObject): string | undefined {
  if (type === "usage") return `usage ${text(run)}`;
  return type === "tool.started" || type === "tool.finished" ? `tools ${text(run)}` : undefined;
}

/** Events as the API gives them. They keep their ids, so in the project that they came from they are duplicates. */
export const loopwatchExport: Format = {
  name: "Loopwatch",
  recognises: (record) => isServerEntry(record) || (typeof record.run === "string" && typeof record.type === "string"),
  open(story) {
    const reported = new Map<string, Partial<Record<Source, true>>>();
    return {
      survey(event) {
        const count = countOf(event);
        if (count) reported.set(count, { ...reported.get(count), [sourceOf(event)]: true });
      },
      read(record) {
        const { receivedAt: _receivedAt, ...event } = record;
        const [run, type, count] = [text(event.run), text(event.type), countOf(event)];
        if (isServerEntry(event)) story.notes.add("requests, decisions and other entries of the server were left out");
        else if (!run || !type) story.notes.add("lines without `run` and `type` were left out");
        else if (isDeeperThan(event, LIMITS.nesting))
          story.notes.add("events that are nested too deeply were left out");
        // All become `import` events, so those that a better source outranked would now count as well.
        else if (!count || bestSource(reported.get(count) ?? {}) === sourceOf(event)) {
          const id = text(event.id) ?? `${integer(event.id) ?? digest(story.seq, JSON.stringify(event))}`;
          story.pass({ ...event, run, type, id });
        }
      },
    };
  },
};
