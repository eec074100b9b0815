import { basename } from "node:path";
import type { LabelledFormat } from "@/lib/harnesses/load-formats";
import { EventBuilder, type ImportedEvent } from "@/lib/harnesses/shared/transcripts/event-builder";
import type { Format } from "@/lib/harnesses/shared/transcripts/format";
import { plural } from "@/lib/text/format";
import type { Input } from "./find-files";
import { findOriginal } from "./find-original";
import { type Entry, readRecords } from "./read-records";
import { NotImportable } from "./read-text";

/** A format shows itself within a file's first records, even after rows that only a newer version writes. */
const RECORDS_TRIED = 200;
const FAULTS_NAMED = 3;

function describe(input: Input, { file, line, fault }: Exclude<Entry, { record: unknown }>): string {
  return `line ${line}${input.files.length > 1 ? ` of ${basename(file)}` : ""} ${fault}`;
}

export async function recognise(input: Input, formats: LabelledFormat[]): Promise<LabelledFormat> {
  let [tried, sawRecord] = [0, false];
  let fault: string | undefined;
  for await (const entry of readRecords(input.files)) {
    if ("record" in entry) {
      const format = formats.find(({ recognises }) => recognises(entry.record));
      if (format) return format;
      sawRecord = true;
    } else fault ??= describe(input, entry);
    if (++tried === RECORDS_TRIED) break;
  }
  if (fault && !sawRecord) throw new Error(fault);
  throw new NotImportable(`it is in none of the known formats (${formats.map(({ label }) => label).join(", ")})`);
}

interface Listeners {
  onBytes(bytes: number): void;
  onNote(note: string): void;
  onFault(fault: string): void;
  onAttachment?(file: { name: string; bytes: Buffer }): Promise<void>;
}

/** A file's events, as it is read. A record that cannot be read is noted, and costs no other. */
export async function* readInput(input: Input, format: Format, on: Listeners): AsyncGenerator<ImportedEvent> {
  const builder = new EventBuilder();
  const reader = format.open(builder, input.origin);
  if (reader.survey) {
    for await (const entry of readRecords(input.files)) if ("record" in entry) reader.survey(entry.record);
  }
  const original = await findOriginal(input, format);
  if (original.path) {
    for await (const entry of readRecords([original.path])) if ("record" in entry) reader.readOriginal?.(entry.record);
  } else if (original.isFork)
    on.onNote("the session that it was forked from was not found, so what it copied counts too");
  let faults = 0;
  for await (const entry of readRecords(input.files, on.onBytes)) {
    if ("record" in entry) reader.read(entry.record);
    else if (++faults <= FAULTS_NAMED) on.onFault(`${describe(input, entry)}, and was left out`);
    yield* builder.take();
    for (const file of builder.attachments.splice(0)) await on.onAttachment?.(file);
  }
  reader.end?.();
  yield* builder.take(true);
  if (faults > FAULTS_NAMED) on.onFault(`${plural(faults - FAULTS_NAMED, "more line")} could not be read`);
  for (const note of builder.notes) on.onNote(note);
}
