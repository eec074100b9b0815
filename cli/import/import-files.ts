import { takeImages } from "@/lib/core/attachments/inline-images";
import type { LabelledFormat } from "@/lib/harnesses/load-formats";
import type { ImportedEvent } from "@/lib/harnesses/shared/transcripts/event-builder";
import { addsToLiveRun, isLive, type StoredRun } from "@/lib/harnesses/shared/transcripts/live-run";
import type { WaitingFile } from "@/lib/sdk/attachment-spool";
import { LoopwatchError } from "@/lib/sdk/errors";
import { serialize } from "@/lib/sdk/stamp";
import { plural } from "@/lib/text/format";
import type { Destination } from "./destination";
import { causeOf, type Input } from "./find-files";
import type { Progress } from "./progress";
import { readInput, recognise } from "./read-input";
import { NotImportable } from "./read-text";

export interface FoundRun {
  key: string;
  format: string;
  title?: string;
  events: number;
  paths: string[];
  /** What the server held before this import. */
  stored: StoredRun | undefined;
  /** The time of events that have none. The first import's stands, even if the file is copied or grows. */
  fallbackAt: string;
}

const JSON_EXTENSIONS = [".json", ".jsonl", ".ndjson"];
const UNDATED = "no times are given, so events are dated when the file was last changed";

/** Imports files one by one. Without a destination it only reads them. */
export class Importer {
  readonly runs = new Map<string, FoundRun>();
  readonly failures: { path: string; cause: string }[] = [];
  /** The files that each note is about. A folder of trajectories would otherwise repeat it hundreds of times. */
  readonly notes = new Map<string, { first: string; count: number }>();

  constructor(
    private readonly formats: LabelledFormat[],
    private readonly destination: Destination | undefined,
    private readonly progress: Progress,
  ) {}

  fail(path: string, cause: string): void {
    this.failures.push({ path, cause });
    this.progress.printMessage(`Cannot import ${path}: ${cause}.`);
  }

  async import(input: Input): Promise<void> {
    try {
      await this.read(input);
    } catch (error) {
      // Trouble with the server is no fault of this file, and would meet every other one.
      if (error instanceof LoopwatchError) throw error;
      if (input.named || !(error instanceof NotImportable)) this.fail(input.path, causeOf(error));
      else if (this.looksLikeRun(input.path)) this.progress.printMessage(`Skipped ${input.path}: ${error.message}.`);
    }
    const [first, ...more] = (await this.destination?.flush()) ?? [];
    const rejected = plural(more.length + 1, "event");
    if (first) this.fail(input.path, `the server rejected ${rejected} of it. ${first.replace(/\.$/, "")}`);
    this.progress.nextFile();
  }

  /** Such a file is worth a line when it is passed over. A folder's README and pictures are not. */
  private looksLikeRun(path: string): boolean {
    const name = path.toLowerCase().replace(/\.(?:gz|zst)$/, "");
    const extensions = [...JSON_EXTENSIONS, ...this.formats.flatMap(({ extension }) => extension ?? [])];
    return extensions.some((extension) => name.endsWith(extension));
  }

  private async read(input: Input): Promise<void> {
    const format = await recognise(input, this.formats);
    const onNote = (note: string) => {
      const { first, count } = this.notes.get(note) ?? { first: input.path, count: 0 };
      this.notes.set(note, { first, count: count + 1 });
    };
    const onFault = (fault: string) => this.progress.printMessage(`${input.path}: ${fault}.`);
    const onBytes = (bytes: number) => this.progress.advance(bytes);
    const onAttachment = async (file: WaitingFile) => {
      const refusal = await this.destination?.attach(file);
      if (refusal) onNote(`attachments were left out: ${refusal.replace(/\.$/, "")}`);
    };
    let [events, undated] = [0, false];
    for await (const event of readInput(input, format, { onNote, onFault, onBytes, onAttachment })) {
      events += 1;
      undated ||= event.at === undefined;
      const run = this.runs.get(event.run) ?? (await this.addRun(event.run, format.label, input));
      if (run.paths.at(-1) !== input.path) run.paths.push(input.path);
      await this.send(event, run, onAttachment);
    }
    if (undated) onNote(UNDATED);
    if (events === 0 && input.named) onFault(`it is a file of ${format.label}, but holds no run`);
  }

  private async addRun(key: string, format: string, input: Input): Promise<FoundRun> {
    const stored = await this.destination?.findRun(key);
    const fallbackAt = stored?.startedAt ?? new Date(Math.min(input.modifiedAt, Date.now())).toISOString();
    const run = { key, format, events: 0, paths: [], stored, fallbackAt };
    this.runs.set(key, run);
    return run;
  }

  private async send(given: ImportedEvent, run: FoundRun, attach: (file: WaitingFile) => Promise<void>): Promise<void> {
    const { event, images } = takeImages(given);
    run.events += 1;
    if (event.type === "run.started" && typeof event.title === "string") run.title = event.title;
    if (isLive(run.stored) && !addsToLiveRun(event, run.stored)) return;
    for (const image of images) await attach(image);
    await this.destination?.add(serialize(event.at ? event : { ...event, at: run.fallbackAt, undated: true }));
  }
}
