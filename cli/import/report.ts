import { printMessage } from "@/cli/terminal/output";
import { isLive } from "@/lib/harnesses/shared/transcripts/live-run";
import { plural } from "@/lib/text/format";
import type { Destination } from "./destination";
import type { Importer } from "./import-files";

const RUNS_LISTED = 20;

/** A title is someone's text, and must not steer the terminal. */
const printable = (text: string) => text.replace(/\p{Cc}/gu, " ");

/** Prints the runs on standard output, and the totals on standard error. No destination: it was a dry run. */
export function report({ runs, failures, notes }: Importer, destination: Destination | undefined, json: boolean): void {
  const found = [...runs.values()];
  const listed = found.flatMap(({ key, format, title, events, paths }) => {
    const stored = destination?.runs.get(key);
    return destination && !stored ? [] : [{ key, id: stored?.id, url: stored?.url, format, title, events, paths }];
  });
  if (json) console.log(JSON.stringify({ runs: listed, failures }));
  else {
    const shown = destination ? listed.slice(0, RUNS_LISTED) : listed;
    for (const run of shown) console.log(printable(`${run.url ?? run.key}  ${run.format}: ${run.title ?? run.key}`));
    if (shown.length < listed.length) console.log(`and ${listed.length - shown.length} more, under History`);
  }

  for (const [note, { first, count }] of notes) {
    printMessage(`${first}${count > 1 ? ` and ${plural(count - 1, "more file")}` : ""}: ${note}.`);
  }
  const live = found.filter((run) => isLive(run.stored)).length;
  if (live > 0)
    printMessage(
      `${plural(live, "run")} had been reported live, and only gained tokens or tool calls that were missing.`,
    );
  if (listed.length === 0) printMessage("No runs were imported.");
  else if (!destination) printMessage(`Found ${plural(listed.length, "run")}. Nothing was sent.`);
  else {
    const { accepted, duplicates } = destination.counts;
    const known = duplicates > 0 ? `, ${duplicates.toLocaleString("en-US")} already there` : "";
    printMessage(`Imported ${plural(listed.length, "run")}: ${plural(accepted, "new event")}${known}.`);
  }
}
