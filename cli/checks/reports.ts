import { readFileSync, statSync } from "node:fs";
import { extname, relative, resolve } from "node:path";
import { type CheckReading, reading } from "@/lib/core/checks/shared/reading";
import { messageOf } from "@/lib/sdk/errors";
import { decodeText } from "@/lib/text/decode";

/** Changes whenever the file is written. Null if it is not there. */
function versionOf(file: string): string | null {
  try {
    const { ino, size, mtimeNs } = statSync(file, { bigint: true });
    return `${ino} ${size} ${mtimeNs}`;
  } catch {
    return null;
  }
}

function kindOf(path: string): "file" | "folder" | null {
  try {
    return statSync(path).isDirectory() ? "folder" : "file";
  } catch {
    return null;
  }
}

/** The files that a `--junit` names: itself, the XML files under a folder, or those that match a glob. */
async function filesOf(source: string): Promise<string[]> {
  const kind = kindOf(source);
  if (kind === "file") return [resolve(source)];
  const { glob } = await import("tinyglobby");
  const options = { absolute: true, followSymbolicLinks: false, ignore: ["**/node_modules/**"] };
  const found = await (kind === "folder" ? glob("**/*.xml", { ...options, cwd: source }) : glob(source, options));
  // A glob that ends at a folder matches all that is in it.
  return found
    .filter((file) => /\.xml$/i.test(file) || extname(file) === extname(source))
    .map((file) => resolve(file))
    .sort();
}

/** Call it before a check. The function that it gives lists, by source, the reports written since. */
export async function watchReports(sources: string[]): Promise<() => Promise<Map<string, string[]>>> {
  const list = () => Promise.all(sources.map(async (source) => [source, await filesOf(source)] as const));
  const before = new Map((await list()).flatMap(([, files]) => files.map((file) => [file, versionOf(file)])));
  const isWritten = (file: string) => ![null, before.get(file)].includes(versionOf(file));
  return async () => new Map((await list()).map(([source, files]) => [source, files.filter(isWritten)]));
}

export async function whyUnwritten(source: string): Promise<string> {
  return (await filesOf(source)).length === 0
    ? `No check wrote the JUnit report ${source}.`
    : `The JUnit report ${source} is left from earlier: no check wrote it this time.`;
}

export type Reports = { kind: "read"; reading: CheckReading } | { kind: "unreadable"; problem: string };

/** The sum of the JUnit reports that one check wrote. */
export async function readReports(files: string[], named: string[]): Promise<Reports | null> {
  if (files.length === 0) return null;
  const { NotJunitError, readJunit } = await import("@/lib/core/checks/junit");
  const readings: CheckReading[] = [];
  let other: Reports | null = null;
  for (const file of files) {
    try {
      readings.push(readJunit(decodeText(readFileSync(file))));
    } catch (error) {
      other = { kind: "unreadable", problem: `Cannot read ${relative(".", file)}. ${messageOf(error)}` };
      // A folder of reports may hold other XML, such as coverage.
      if (!(error instanceof NotJunitError) || named.some((source) => resolve(source) === file)) return other;
    }
  }
  if (readings.length === 0) return other;
  const sum = (key: "passed" | "failed" | "skipped" | "flaky") =>
    readings.reduce((total, one) => total + (one[key] ?? 0), 0);
  const counts = { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped"), flaky: sum("flaky") };
  const failing = readings.flatMap((one) => one.failing);
  return { kind: "read", reading: reading({ tool: "JUnit", kind: "tests", ...counts, failing }) };
}
