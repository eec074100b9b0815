import { sql } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { runWords } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import { recordsStatement } from "@/db/statement";
import { wordsToIndex } from "@/lib/core/fold/search-words";
import { readShape } from "@/lib/core/steps/read-step";
import { editedLines } from "@/lib/present/approved-edit";
import type { Tx } from "@/lib/server/context/context";
import { head } from "@/lib/text/format";
import { maskSecrets } from "@/lib/text/secrets";
import { maskJson } from "@/lib/values/mask-json";
import type { FoldResult } from "./catch-up";

const REQUEST_CHARS = 2000;
/** A tsvector holds 1 MB at most. */
const WORDS_PER_ROW = 2000;

async function requestTexts(tx: Tx, ids: string[]): Promise<Map<string, string>> {
  if (ids.length === 0) return new Map();
  const { id, asked, decision } = requests;
  const rows = await tx.db.select({ id, asked, decision }).from(requests).where(amongIds(id, ids));
  return new Map(
    rows.map(({ id, asked: { title, action, commit, evidence = [] }, decision }) => {
      const shape = action && readShape(action.tool ?? "", action.input);
      const answer = [decision?.note, ...Object.values(decision?.answers ?? {}).flat()].join(" ");
      const texts = [
        title,
        shape?.command ?? shape?.label,
        commit,
        evidence.map(({ url }) => url).join(" "),
        maskSecrets(answer),
        editedLines({ action, decision: decision && maskJson(decision) }).join(" "),
      ];
      return [id, texts.map((text) => head(text ?? "", REQUEST_CHARS)).join(" ")];
    }),
  );
}

const insertWords = recordsStatement(
  "run_id uuid, words text",
  (rows) => sql`insert into ${runWords} (run_id, words)
    select run_id, array_to_tsvector(string_to_array(words, ' ')) from ${rows}`,
);

export async function storeWords(tx: Tx, all: FoldResult[]): Promise<void> {
  const asked = await requestTexts(
    tx,
    all.flatMap(({ requestIds }) => requestIds),
  );
  const rows = all.flatMap(({ run, texts, requestIds }) => {
    const key = run.indexedArrivals === 0 ? run.key : "";
    const words = [...new Set(wordsToIndex([key, ...texts, ...requestIds.map((id) => asked.get(id))].join(" ")))];
    return Array.from({ length: Math.ceil(words.length / WORDS_PER_ROW) }, (_, index) => ({
      run_id: run.id,
      words: words.slice(index * WORDS_PER_ROW, (index + 1) * WORDS_PER_ROW).join(" "),
    }));
  });
  await insertWords(tx.db, rows);
}
