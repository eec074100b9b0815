import type { JsonObject } from "@/lib/protocol/json";
import type { Story } from "./story";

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
  read(record: JsonObject): void;
  end?(): void;
}

export interface Format {
  name: string;
  /** Whether only this format has such a record. One is enough to settle a file's format. */
  recognises(record: JsonObject): boolean;
  open(story: Story, origin: Origin): Reader;
}
