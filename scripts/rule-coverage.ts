// The share of real shell calls that rules can approve: `npx tsx scripts/rule-coverage.ts FOLDER`, laid out as for `eval --field`.
import { join } from "node:path";
import { chooseRules } from "@/lib/core/rules/choose";
import { draftMatches } from "@/lib/core/rules/draft";
import { readAction } from "@/lib/core/rules/read-action";
import { plainWords } from "@/lib/core/shell/plain-words";
import { loadFormats } from "@/lib/harnesses/load-formats";
import { groupBy } from "@/lib/values/group-by";
import { importSession, readLabels } from "./eval/field/sessions";

/** Saves what "Always allow this" drafts, and asks the matcher. Undefined for a call of any other tool. */
function coverageOf(tool: string, input: unknown): string | undefined {
  const asked = { action: { tool, input }, masked: false };
  const action = readAction(asked.action);
  if (action?.kind !== "command") return undefined;
  const draft = draftMatches(asked);
  if ("why" in draft) return `Not covered: ${draft.why}`;
  const rules = draft.matches.map((match) => ({ outcome: "approved" as const, match }));
  if (chooseRules(rules, asked).length === 0) return "Not covered by its own draft";
  return plainWords(action.line) ? "Covered: one command, no redirect" : "Covered: a list, a pipe or a redirect";
}

async function main(folder: string | undefined) {
  if (!folder) throw new Error("Name a folder of sessions that has a labels.tsv.");
  const formats = await loadFormats();
  const results: string[] = [];
  for (const { file } of readLabels(folder)) {
    const calls = (await importSession(join(folder, file), formats)).filter(
      ({ type, input }) => type.startsWith("tool.") && input,
    );
    for (const [{ tool, input }] of groupBy(calls, ({ run, call }) => `${run} ${call}`).values()) {
      const result = coverageOf(String(tool), input);
      if (result) results.push(result);
    }
  }
  console.log(`${results.length} shell calls`);
  for (const [result, { length }] of groupBy(results.sort(), (one) => one)) {
    console.log(`${length}\t${((100 * length) / results.length).toFixed(1)}%\t${result}`);
  }
}

await main(process.argv[2]);
