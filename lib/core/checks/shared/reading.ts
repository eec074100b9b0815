import { clip } from "@/lib/text/format";

export type CheckKind = "tests" | "types" | "lint" | "build" | "other";

/** What one tool's output says. A count that the output does not give is null, never zero. */
export interface CheckReading {
  tool: string;
  kind: CheckKind;
  passed: number | null;
  failed: number | null;
  skipped: number | null;
  /** How many tests ran, where that is not `passed` plus `failed`: some failures belong to no test of their own. */
  ran?: number;
  /** Distinct names, without line numbers, so that they stay the same when code moves. */
  failing: string[];
  /** The code failed to compile or the tests failed to load, so more failures may lie behind these. */
  blocked: boolean;
  /** `failing` names every failure. */
  complete: boolean;
  /** Only a check prints this. False for one bare count or phrase, such as "3 passed", which any program might print. */
  sure: boolean;
  /** How many of `passed` failed first, and passed on a retry. */
  flaky?: number;
}

/** Reads lines without colours. Null when they are not this tool's. */
export type Reader = (lines: string[]) => CheckReading | null;

const NAME_CHARS = 200;

type Found = Pick<CheckReading, "tool" | "kind"> & Partial<Omit<CheckReading, "complete">>;

/** Fills in a reading. If `failed` is left out, it is the number of failing names. */
export function reading(found: Found): CheckReading {
  const failing = [...new Set((found.failing ?? []).map((name) => clip(name.trim(), NAME_CHARS)))].filter(Boolean);
  const failed = found.failed === undefined ? failing.length : found.failed;
  return {
    tool: found.tool,
    kind: found.kind,
    passed: found.passed ?? null,
    failed,
    skipped: found.skipped ?? null,
    ...(found.ran === undefined ? {} : { ran: found.ran }),
    failing: failed === 0 ? [] : failing,
    blocked: found.blocked ?? false,
    complete: failed !== null && failing.length >= failed,
    sure: found.sure ?? true,
    ...(found.flaky ? { flaky: found.flaky } : {}),
  };
}

/** Keeps equal names apart: the same complaint twice in a file is two failures. */
export function numbered(names: string[]): string[] {
  const seen = new Map<string, number>();
  return names.map((whole) => {
    const name = clip(whole, NAME_CHARS - 10);
    const nth = (seen.get(name) ?? 0) + 1;
    seen.set(name, nth);
    return nth === 1 ? name : `${name} (${nth})`;
  });
}
