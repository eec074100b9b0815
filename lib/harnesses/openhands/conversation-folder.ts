import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Conversation } from "../shared/transcripts/format";

const EVENT_FILE = /^(?:event-\d+-[\w-]+|\d+)\.json$/;

/** OpenHands keeps a conversation as `events/`, with a file for each, beside `base_state.json`. Either folder names it. */
export function conversationAt(path: string, real: string): Conversation | undefined {
  const folder = basename(real) === "events" ? dirname(real) : path;
  const events = join(folder, "events");
  if (!statSync(events, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const names = readdirSync(events).filter((name) => EVENT_FILE.test(name));
  if (names.length === 0) return undefined;
  const files = names.sort(new Intl.Collator("en", { numeric: true }).compare).map((name) => join(events, name));
  return { folder, files: [...files, ...[join(folder, "base_state.json")].filter(existsSync)] };
}
