import type { Spool } from "./spool";

/** The most is far below the server's limits, and below the 1 MB that a proxy commonly allows. */
const BYTES = { least: 16_000, first: 64_000, most: 900_000 } as const;
const MAX_EVENTS = 1000;
/** A call that shares the link may queue behind a whole batch, and a hook has only 700 ms. */
const DELAY_MS = { grow: 120, shrink: 300 } as const;

export interface Batch {
  lines: string[];
  bytes: number;
  /** The files whose last line is in this batch. */
  completes: string[];
  /** The file that goes on in the next batch, and how many of its lines have been taken. */
  partial?: { name: string; taken: number };
}

/** Cuts a spool's files into batches of a size that the link carries quickly. */
export class Batcher {
  #maxBytes: number = BYTES.first;
  /** What even the smallest batch takes, which shrinking cannot save. */
  #roundTripMs: number | undefined;
  /** Kept between attempts, or a lossy link would start a long file again and again. */
  #partial: Batch["partial"];

  *batches(spool: Spool, names: string[]): Generator<Batch> {
    let batch: Batch = { lines: [], bytes: 0, completes: [] };
    for (const name of names) {
      const lines = spool.read(name);
      if (!lines) continue;
      let taken = this.#partial?.name === name ? this.#partial.taken : 0;
      for (const line of lines.slice(taken)) {
        const bytes = Buffer.byteLength(line);
        if (batch.lines.length === MAX_EVENTS || (batch.lines.length > 0 && batch.bytes + bytes > this.#maxBytes)) {
          yield { ...batch, partial: { name, taken } };
          batch = { lines: [], bytes: 0, completes: [] };
        }
        batch.lines.push(line);
        batch.bytes += bytes;
        taken++;
      }
      batch.completes.push(name);
    }
    if (batch.completes.length > 0) yield batch;
  }

  sent({ bytes, partial }: Batch, tookMs: number): void {
    this.#partial = partial;
    if (this.#maxBytes === BYTES.least) this.#roundTripMs = Math.min(this.#roundTripMs ?? tookMs, tookMs);
    const delayMs = tookMs - (this.#roundTripMs ?? 0);
    if (delayMs > DELAY_MS.shrink) this.shrink();
    else if (delayMs < DELAY_MS.grow && bytes > this.#maxBytes / 2)
      this.#maxBytes = Math.min(BYTES.most, this.#maxBytes * 2);
  }

  shrink(): void {
    this.#maxBytes = Math.max(BYTES.least, this.#maxBytes / 2);
  }
}
