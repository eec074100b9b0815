import type { Format } from "../shared/transcripts/format";
import { isRow, parseRow, repeatsConversation } from "./parser";
import { RowReader, type SessionRow } from "./read-rows";
import { isStreamRow, streamReader } from "./stream";

export const format: Format = {
  recognises: (record) => isRow(record) || isStreamRow(record),
  open(builder) {
    const reader = new RowReader(builder);
    const readStream = streamReader(builder, reader);
    const titles: { person?: string; model?: string } = {};
    /** The rows of a helper that repeats the conversation, from its latest prompt on. */
    let held: [SessionRow, string, string][] = [];
    let rows = 0;
    let costUsd: number | undefined;
    let main: string | undefined;
    let isTranscript = false;
    return {
      read(record) {
        rows += 1;
        if (!("sessionId" in record) && isStreamRow(record)) return readStream(record, `${rows}`);
        isTranscript ||= "sessionId" in record;
        const row = parseRow(record);
        if (row?.kind === "title") titles[row.by] = row.title;
        else if (row?.kind === "cost") costUsd = row.costUsd;
        else if (row?.session && !row.forked) {
          const { session, agent, id = `${rows}` } = row;
          if (!agent) main = session;
          if (!repeatsConversation(agent)) return reader.read(row, session, id);
          if (row.kind === "user" && row.texts) held = [];
          held.push([row, session, id]);
        }
      },
      end() {
        for (const row of held) reader.read(...row);
        // Older versions left a subagent's prompt out of its file.
        if (!main) return builder.addFacts({ title: isTranscript ? "Subagent" : undefined });
        builder.beginRun(main, {});
        builder.setTitle(titles.person ?? titles.model);
        // A running total, so each import's replaces the one before.
        builder.usage("session-cost", undefined, { costUsd });
      },
    };
  },
};
