import { entryHash, GENESIS } from "@/lib/protocol/audit-chain";
import { ABRIDGED_ACTION, ERASING_ACTIONS, type ExportedEntry, type Head, isSigned } from "@/lib/protocol/audit-export";
import { sha256 } from "@/lib/text/hash";
import { isObject } from "@/lib/values/json";
import type { Line } from "./read-lines";

export interface Pins {
  /** The public key that must have signed the head. */
  key?: string;
  /** The hash of an entry, such as an earlier export's head, that must be in the chain. */
  includes?: string;
}

export type Verified =
  { kind: "intact"; head: Head; erased: number; abridged: boolean } | { kind: "broken"; why: string };

/** The part of the chain that has held so far. */
interface Chain {
  entries: number;
  hash: string;
  /** Entries without a detail that no deletion has accounted for yet. */
  bare: Set<number>;
  erased: number;
}

const broken = (why: string): Verified => ({ kind: "broken", why });

/** Reads on, to tell an entry that was moved from one that is gone. */
async function whyAbsent(seq: number, rest: AsyncIterable<Line>): Promise<string> {
  for await (const line of rest) if (line.kind === "entry" && line.entry.seq === seq) return `Entry ${seq} was moved.`;
  return `Entry ${seq} was removed.`;
}

/** Reads on, to tell a damaged first entry from some other file, such as a saved error reply. */
async function whyNoFirstEntry(rest: AsyncIterable<Line>): Promise<string> {
  for await (const { kind } of rest) {
    if (kind === "entry" || kind === "head") return "Entry 1 was changed: it does not have the form of one.";
  }
  return "No line is an entry, and the signed head is missing. Give the export as it was downloaded, one entry a line.";
}

async function entryError(entry: ExportedEntry, chain: Chain, rest: AsyncIterable<Line>): Promise<string | null> {
  const seq = chain.entries + 1;
  if (entryHash(entry) !== entry.hash) return `Entry ${seq} was changed: it does not match its hash.`;
  if (entry.seq < seq) return `Entry ${entry.seq} was moved or repeated: it comes again after entry ${seq - 1}.`;
  if (entry.seq > seq) return whyAbsent(seq, rest);
  if (entry.previous !== chain.hash) {
    return seq === 1
      ? "Entry 1 was changed: it does not start a chain."
      : `Entry ${seq - 1} was changed: the next entry does not follow from it.`;
  }
  const { detail = null } = entry;
  if (detail === null || sha256(JSON.stringify(detail)) === entry.detailDigest) return null;
  return `Entry ${seq} was changed: its detail does not match its digest.`;
}

function extend(chain: Chain, { seq, hash, action, detail = null }: ExportedEntry): void {
  chain.entries = seq;
  chain.hash = hash;
  if (detail === null) chain.bare.add(seq);
  if (!ERASING_ACTIONS.includes(action) || !isObject(detail) || !Array.isArray(detail.erased)) return;
  for (const erased of detail.erased) if (chain.bare.delete(erased)) chain.erased++;
}

async function headError(head: Head, chain: Chain, rest: AsyncGenerator<Line>): Promise<string | null> {
  if (!isSigned(head)) return "The head was changed: its signature does not match.";
  const { entries, hash, bare } = chain;
  if (!(await rest.next()).done)
    return `Something was added or moved: the file goes on after the head, which follows entry ${entries}.`;
  if (head.entries > entries) {
    return `The end is missing: entry ${entries + 1} was removed, and the head is signed for ${head.entries}.`;
  }
  if (head.entries < entries) return `Entry ${head.entries + 1} was added after the head was signed.`;
  if (head.hash !== hash) return `Entry ${entries} was changed: the signed head does not follow from it.`;
  // A deletion's own detail may be what was stripped, and then the entries that it accounted for look bare too.
  const [first] = bare;
  if (first === undefined) return null;
  const others =
    bare.size > 1 ? ` The same goes for ${[...bare].slice(1, 11).join(", ")}${bare.size > 11 ? " and more" : ""}.` : "";
  return `Entry ${first} was changed: its detail was removed, and no deletion in the log accounts for that.${others}`;
}

/** Checks an export from its first line on, and names the first fault. */
export async function verifyExport(lines: AsyncGenerator<Line>, pins: Pins): Promise<Verified> {
  const chain: Chain = { entries: 0, hash: GENESIS, bare: new Set(), erased: 0 };
  let abridged = false;
  let included = pins.includes === undefined;
  for await (const line of lines) {
    if (line.kind === "entry") {
      const fault = await entryError(line.entry, chain, lines);
      if (fault) return broken(fault);
      extend(chain, line.entry);
      abridged ||= line.entry.action === ABRIDGED_ACTION;
      included ||= line.entry.hash === pins.includes;
    } else if (line.kind === "head") {
      const { head } = line;
      const fault = await headError(head, chain, lines);
      if (fault) return broken(fault);
      if (pins.key && pins.key !== head.publicKey)
        return broken(`The head is signed by another key: ${head.publicKey}.`);
      if (!included) return broken(`No entry has the hash ${pins.includes}: the log was rewritten, or ends before it.`);
      return { kind: "intact", head, erased: chain.erased, abridged };
    } else if (line.kind === "bad_head") {
      return broken("The head was changed: it does not have the form of one.");
    } else if (chain.entries === 0) {
      return broken(await whyNoFirstEntry(lines));
    } else if (line.kind === "bad_entry" || !(await lines.next()).done) {
      return broken(`Entry ${chain.entries + 1} was changed: it does not have the form of one.`);
    }
  }
  const end = chain.entries === 0 ? "holds no entry" : `stops after entry ${chain.entries}`;
  return broken(`The signed head is missing, and the end may be: the file ${end}.`);
}
