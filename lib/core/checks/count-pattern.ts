import { plainLines } from "./shared/lines";
import { type CheckReading, reading } from "./shared/reading";

/**
 * Compiles a user's regular expression, whose first group (or the group named `failed`) captures the number of failures.
 * A user's pattern can take any time, so it runs only on the user's own machine, never on the server.
 */
export function compileCountPattern(source: string): RegExp {
  let pattern: RegExp;
  try {
    pattern = new RegExp(source, "gm");
  } catch (cause) {
    throw new Error(`The count pattern is not valid. ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
  const groups = (new RegExp(`${source}|`).exec("")?.length ?? 1) - 1;
  if (groups === 0) throw new Error("The count pattern needs a group around the number, as in '(\\d+) violations'.");
  return pattern;
}

function toCount(text: string | undefined): number | null {
  const digits = text?.trim().replace(/[,_ ](?=\d{3})/g, "") ?? "";
  return /^\d{1,15}$/.test(digits) ? Number(digits) : null;
}

/** Reads the pattern's last match. Groups named `passed` and `skipped` are read too. Null when it finds no number. */
export function readWithCountPattern(output: string, pattern: RegExp): CheckReading | null {
  const match = [...plainLines(output).join("\n").matchAll(pattern)].at(-1);
  if (!match) return null;
  const named = match.groups ?? {};
  const passed = toCount(named.passed);
  const isNamed = "failed" in named || "passed" in named;
  const failed = toCount(isNamed ? named.failed : match[1]);
  if (failed === null && passed === null) return null;
  return reading({ tool: "pattern", kind: "other", passed, failed, skipped: toCount(named.skipped) });
}
