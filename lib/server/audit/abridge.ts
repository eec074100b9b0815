import { entryHash, GENESIS } from "@/lib/protocol/audit-chain";
import { ABRIDGED_ACTION, type ExportedEntry, erasedBy } from "@/lib/protocol/audit-export";
import { sha256 } from "@/lib/text/hash";
import { asObject } from "@/lib/values/json";

const NOTE = {
  note: "From here on, entries that the reader may not see are left out, and the rest are numbered anew.",
};

const digestOf = (detail: unknown) => sha256(JSON.stringify(detail));

/**
 * Makes a chain of their own from the entries that a reader may see, since one with gaps would not verify. It is the
 * stored chain up to the first hidden entry. In that one's place stands a note, so that it cannot pass for the whole log.
 */
export class AbridgedChain {
  #stored = { seq: 0, hash: GENESIS };
  #last = { seq: 0, hash: GENESIS, at: new Date(0).toISOString() };
  #abridged = false;
  /** The new number of each entry, by its stored one. */
  readonly #numbers = new Map<number, number>();

  get head(): { seq: number; hash: string } {
    return this.#last;
  }

  /** Takes every stored entry in turn, and gives what stands for it in the export. */
  next(entry: ExportedEntry, isVisible: boolean): ExportedEntry[] {
    this.#check(entry);
    if (isVisible) {
      this.#numbers.set(entry.seq, this.#last.seq + 1);
      return [this.#append(this.#withNewNumbers(entry))];
    }
    if (this.#abridged) return [];
    this.#abridged = true;
    const note = { at: this.#last.at, action: ABRIDGED_ACTION, actor: "server", subject: "export" };
    return [this.#append({ ...note, detail: NOTE, detailDigest: digestOf(NOTE) })];
  }

  /** New hashes would otherwise make a log that was tampered with look intact. */
  #check(entry: ExportedEntry): void {
    const follows = entry.seq === this.#stored.seq + 1 && entry.previous === this.#stored.hash;
    const fitsDigest = entry.detail === null || digestOf(entry.detail) === entry.detailDigest;
    if (!follows || !fitsDigest || entryHash(entry) !== entry.hash) {
      throw new Error(`The audit log is not intact at entry ${entry.seq}. Verify an owner's export.`);
    }
    this.#stored = entry;
  }

  #withNewNumbers(entry: ExportedEntry): ExportedEntry {
    const erased = erasedBy(entry);
    if (erased.length === 0) return entry;
    const detail = { ...asObject(entry.detail), erased: erased.flatMap((seq) => this.#numbers.get(seq) ?? []) };
    return { ...entry, detail, detailDigest: digestOf(detail) };
  }

  #append(content: Omit<ExportedEntry, "seq" | "previous" | "hash">): ExportedEntry {
    const { at, action, actor, subject, detail, detailDigest } = content;
    const fields = {
      seq: this.#last.seq + 1,
      at,
      action,
      actor,
      subject,
      detail,
      detailDigest,
      previous: this.#last.hash,
    };
    const entry = { ...fields, hash: entryHash(fields) };
    this.#last = entry;
    return entry;
  }
}
