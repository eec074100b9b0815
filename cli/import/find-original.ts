import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Format } from "@/lib/harnesses/shared/transcripts/format";
import type { Input } from "./find-files";
import { readRecords } from "./read-records";

type Session = ReturnType<NonNullable<Format["sessionOf"]>>;

/** By path, so that a folder of forks does not open every file once for each. */
const sessions = new Map<string, Promise<Session>>();

async function readSession(path: string, format: Format): Promise<Session> {
  for await (const entry of readRecords([path])) return ("record" in entry && format.sessionOf?.(entry.record)) || {};
  return {};
}

function sessionIn(path: string, format: Format): Promise<Session> {
  // A neighbour that cannot be read is no original. If it is to be imported, it is named then.
  const session = sessions.get(path) ?? readSession(path, format).catch(() => ({}));
  sessions.set(path, session);
  return session;
}

/** The file of the session that this one was forked from: among those found with it, or beside it. */
export async function findOriginal(input: Input, format: Format): Promise<{ path?: string; isFork: boolean }> {
  const { copiedFrom } = format.sessionOf ? await sessionIn(input.path, format) : { copiedFrom: undefined };
  if (!copiedFrom) return { isFork: false };
  const folder = dirname(input.path);
  const beside = readdirSync(folder, { withFileTypes: true }).filter(
    (one) => one.isFile() && /\.jsonl\b/.test(one.name),
  );
  const paths = [...(input.foundWith ?? []).map(({ path }) => path), ...beside.map(({ name }) => join(folder, name))];
  for (const path of [...paths.filter((one) => one.includes(copiedFrom)), ...paths]) {
    if (path !== input.path && (await sessionIn(path, format)).id === copiedFrom) return { path, isFork: true };
  }
  return { isFork: true };
}
