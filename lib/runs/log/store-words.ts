import { sql } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { runWords } from "@/db/schema/runs";
import { amongIds, records } from "@/db/sql";
import type { Tx } from "@/db/transact";
import { readShape } from "@/lib/diagnosis/steps/read-step";
import { wordsToIndex } from "@/lib/diagnosis/words";
import { maskSecrets } from "@/lib/protocol/secrets";
import { head } from "@/lib/protocol/text";
import type { Folded } from "./catch-up";

const REQUEST_CHARS = 2000;
/** A tsvector holds 1 MB at most. */
const WORDS_PER_ROW = 2000;

async function requestTexts(tx: Tx, ids: string[]): Promise<Map<string, string>> {
  if (ids.length === 0) return new Map();
  const { id, asked, decision } = requests;
  const rows = await tx.select({ id, asked, decision }).from(requests).where(amongIds(id, ids));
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
      ];
      return [id, texts.map((text) => head(text ?? "", REQUEST_CHARS)).join(" ")];
    }),
  );
}

export async function storeWords(tx: Tx, all: Folded[]): Promise<void> {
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
  if (rows.length === 0) return;
  await tx.execute(sql`
    insert into ${runWords} (run_id, words)
    select run_id, array_to_tsvector(string_to_array(words, ' ')) from ${records(rows, "row", "run_id uuid, words text")}`);
}
