import { atif } from "./atif/manifest";
import { claudeCode } from "./claude-code/manifest";
import { codex } from "./codex/manifest";
import { gemini } from "./gemini/manifest";
import { loopwatch } from "./loopwatch/manifest";
import { miniSweAgent } from "./mini-swe-agent/manifest";
import { opencode } from "./opencode/manifest";
import { openhands } from "./openhands/manifest";
import { otlp } from "./otlp/manifest";
import type { Manifest } from "./shared/manifest";
import { sweAgent } from "./swe-agent/manifest";

/** `import` tries the formats in this order. Loopwatch's own is first, since its events may carry any other field. */
export const HARNESSES: Manifest[] = [
  loopwatch,
  claudeCode,
  codex,
  opencode,
  gemini,
  atif,
  sweAgent,
  miniSweAgent,
  openhands,
  otlp,
];

export const CONNECTABLE = HARNESSES.filter((harness) => harness.connects);

export const findConnectable = (name: unknown) => CONNECTABLE.find((harness) => harness.name === name);

/** As in "A, B or C". */
export function labelsOf(harnesses: Manifest[], conjunction: "and" | "or"): string {
  const labels = harnesses.map(({ label }) => label);
  const last = labels.pop() ?? "";
  return labels.length > 0 ? `${labels.join(", ")} ${conjunction} ${last}` : last;
}
