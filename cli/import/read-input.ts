import { basename } from "node:path";
import type { Format } from "@/lib/harnesses/transcripts/format";
import { FORMATS, formatOf } from "@/lib/harnesses/transcripts/formats";
import { type ImportedEvent, Story } from "@/lib/harnesses/transcripts/story";
import { plural } from "@/lib/protocol/text";
import type { Input } from "./find-files";
import { type Entry, readRecords } from "./read-records";
import { NotImportable } from "./read-text";

/** A format shows itself within a file's first records, even after rows that only a newer version writes. */
const RECORDS_TRIED = 200;
const FAULTS_NAMED = 3;

function describe(input: Input, { file, line, fault }: Exclude<Entry, { record: unknown }>): string {
  return `line ${line}${input.files.length > 1 ? ` of ${basename(file)}` : ""} ${fault}`;
}

export async function recognise(input: Input): Promise<Format> {
  let [tried, sawRecord] = [0, false];
  let fault: string | undefined;
  for await (const entry of readRecords(input.files)) {
    if ("record" in entry) {
      const format = formatOf(entry.record);
      if (format) return format;
      sawRecord = true;
    } else fault ??= describe(input, entry);
    if (++tried === RECORDS_TRIED) break;
  }
  if (fault && !sawRecord) throw new Error(fault);
  throw new NotImportable(`it is in none of the known formats (${FORMATS.map(({ name }) => name).join(", ")})`);
}

interface Listeners {
  onBytes(bytes: number): void;
  onNote(note: string): void;
  onFault(fault: string): void;
}

/** A file's events, as it is read. A record that cannot be read is noted, and costs no other. */
export async function* readInput(input: Input, format: Format, on: Listeners): AsyncGenerator<ImportedEvent> {
  const story = new Story();
  const reader = format.open(story, input.origin);
  if (reader.survey) {
    for await (const entry of readRecords(input.files)) if ("record" in entry) reader.survey(entry.record);
  }
  let faults = 0;
  for await (const entry of readRecords(input.files, on.onBytes)) {
    if ("record" in entry) reader.read(entry.record);
    else if (++faults <= FAULTS_NAMED) on.onFault(`${describe(input, entry)}, and was left out`);
    yield* story.take();
  }
  reader.end?.();
  yield* story.take(true);
  if (faults > FAULTS_NAMED) on.onFault(`${plural(faults - FAULTS_NAMED, "more line")} could not be read`);
  for (const note of story.notes) on.onNote(note);
}
