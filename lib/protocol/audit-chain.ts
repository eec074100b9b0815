import { sha256 } from "../text/hash";

/** What the first entry points back to. */
export const GENESIS = "0".repeat(64);

export interface ChainFields {
  seq: number;
  /** ISO 8601, in UTC, with milliseconds. */
  at: string;
  action: string;
  actor: string;
  subject: string;
  detailDigest: string;
  previous: string;
}

/** Exports are verified against this for good, so it can never change. */
export function entryHash({ seq, at, action, actor, subject, detailDigest, previous }: ChainFields): string {
  return sha256(JSON.stringify([seq, at, action, actor, subject, detailDigest, previous]));
}
