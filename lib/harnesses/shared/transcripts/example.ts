// For tests. Each harness's fixtures.ts has the same small run as that harness would write it: asked to "Fix the login
// test", the agent runs `npm test`, which exits 1, and answers. Its two model calls take 300 tokens in and give 30 out.
import type { Outcome } from "@/lib/protocol/events";
import type { JsonObject } from "@/lib/values/json";
import { EventBuilder, type ImportedEvent } from "./event-builder";
import type { Format } from "./format";

export interface Example {
  /** Another `id` makes it another run. */
  records(id: string): JsonObject[];
  /** For a file that says how the run ended. */
  outcome?: Outcome;
  /** The file gives no times. */
  undated?: true;
  /** For a file that is appended to: from this many records on, it keeps every event that it gave. */
  growsFrom?: number;
  /** Its records are events already, and are passed on for the server to judge. */
  passedOn?: true;
}

export const TASK = "Fix the login test";
export const COMMAND = { command: "npm test" };
export const time = (second: number) => new Date(Date.UTC(2025, 2, 1, 9, 0, second)).toISOString();
export const openAiUsage = (prompt_tokens: number) => ({ prompt_tokens, completion_tokens: prompt_tokens / 10 });

/** The events of a file with these records, whether or not the format recognises them. */
export function readAs(format: Format, records: JsonObject[], folder = "chats"): ImportedEvent[] {
  const builder = new EventBuilder();
  const reader = format.open(builder, { folder });
  for (const record of records) reader.survey?.(record);
  for (const record of records) reader.read(record);
  reader.end?.();
  return builder.take(true);
}

export const readerFor = (format: Format) => (records: JsonObject[], folder?: string) => {
  if (!records.some(format.recognises)) throw new Error("The format recognises none of these records.");
  return readAs(format, records, folder);
};

export const ofType = (events: ImportedEvent[], type: string) => events.filter((event) => event.type === type);
export const inputTokens = (events: ImportedEvent[]) => ofType(events, "usage").map((event) => event.inputTokens);
export const facts = (events: ImportedEvent[], run = events[0]?.run): JsonObject =>
  Object.assign({}, ...ofType(events, "run.started").filter((event) => event.run === run));
