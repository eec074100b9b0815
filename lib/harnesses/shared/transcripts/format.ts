import type { JsonObject } from "@/lib/values/json";
import type { EventBuilder } from "./event-builder";

/** Where a file lies. Some harnesses keep a run's id, or its parent's, only in a folder's name. */
export interface Origin {
  /** The folder that holds the file. */
  folder: string;
  /** Set when the records come from a conversation's folder that holds a file per event. */
  conversation?: string;
}

/** Reads one file. A record is a line of JSON Lines, an item of an array, or a whole document. */
export interface Reader {
  /** For a reader that must see every record before it can read the first. The file is then read twice. */
  survey?(record: JsonObject): void;
  /** Gets the records of the session that this one was forked from, before any of its own. */
  readOriginal?(record: JsonObject): void;
  read(record: JsonObject): void;
  end?(): void;
}

/** A run that is kept as a folder of files, which are read as one. */
export type Conversation = { folder: string; files: string[] };

export interface Format {
  /** The ending of its files, where that is not one of JSON's. */
  extension?: string;
  /** For a harness that keeps a file per event. `real` is `path` with its links resolved. */
  conversationAt?(path: string, real: string): Conversation | undefined;
  /** Whether only this format has such a record. One is enough to settle a file's format. */
  recognises(record: JsonObject): boolean;
  /** For a harness whose forks do not mark what they copied: the session that a file's first record names, and its original. */
  sessionOf?(first: JsonObject): { id?: string; copiedFrom?: string };
  open(builder: EventBuilder, origin: Origin): Reader;
}
