import { readFileSync, statSync } from "node:fs";
import { decoderFor } from "@/cli/decode";
import { type CheckReading, reading } from "@/lib/checks/reading";
import { messageOf } from "@/lib/sdk/errors";

/** Changes whenever the file is written. Null if it is not there. */
export function versionOf(file: string): string | null {
  try {
    const { ino, size, mtimeNs } = statSync(file, { bigint: true });
    return `${ino} ${size} ${mtimeNs}`;
  } catch {
    return null;
  }
}

export type Reports = { kind: "read"; reading: CheckReading } | { kind: "unreadable"; problem: string };

/** The sum of the JUnit reports that one check wrote. */
export async function readReports(files: string[]): Promise<Reports | null> {
  if (files.length === 0) return null;
  const { readJunit } = await import("@/lib/checks/junit");
  const readings: CheckReading[] = [];
  for (const file of files) {
    try {
      const bytes = readFileSync(file);
      readings.push(readJunit(decoderFor(bytes).decode(bytes)));
    } catch (error) {
      return { kind: "unreadable", problem: `Cannot read ${file}. ${messageOf(error)}` };
    }
  }
  const sum = (key: "passed" | "failed" | "skipped") => readings.reduce((total, one) => total + (one[key] ?? 0), 0);
  const counts = { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped") };
  const failing = readings.flatMap((one) => one.failing);
  return { kind: "read", reading: reading({ tool: "JUnit", kind: "tests", ...counts, failing }) };
}
