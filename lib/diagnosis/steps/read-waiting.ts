import { head } from "@/lib/protocol/text";
import type { CallShape, Step } from "./step";

const SLEEP = /(?:^|[\s;&])sleep (\d{1,6})(m?)/;
const WAITS = /(?:^|[\s_])(?:sleep|wait|poll|watch)(?:$|[\s_])/i;
const LOOKS = /(?:^|[\s_/])(?:tail|logs|stdin|healthz?|ping|checks|(?<!git )status|ps)(?:$|[\s_])|[a-z_]output$/i;
const PROBES = /^(?:curl|wget|nc|gh|ssh|kubectl|pg_isready)\b/;
const FETCHES_NEWS = /check|inbox|mail|messages|queue|events|notifications|updates/i;
const SENDS = /send|post|create|submit|start|write|update/i;
const STILL_GOING =
  /\b(?:pending|queued|in[ _-]progress|(?:still|is) running|waiting|processing|not (?:ready|yet)|no new)\b|(?:^|\W{2})running\b/i;

/** Whether a call looks like waiting for something, which is a good reason to make it again. */
export function readWaiting(tool: string, shape: CallShape, lines: string[], failed: boolean): Step["waiting"] {
  if (shape.writes) return null;
  // What comes after a pipe only trims the output.
  const named = shape.kind === "other" && !shape.aside ? shape.label : tool;
  const call = shape.command === null ? named : head(shape.command, 300).replace(/\| ?tail/g, "");
  const [, amount, minutes] = SLEEP.exec(call) ?? [];
  if (Number(amount) * (minutes ? 60 : 1) >= 20) return "sleeps";
  // An empty command asks a terminal for more output.
  if (WAITS.test(call) || shape.command?.trim() === "") return "polls";

  const stillGoing = lines.length <= 12 && lines.some((line) => STILL_GOING.test(line));
  if (failed) {
    if (lines.length <= 2 && lines.some((line) => /^(?:not (?:ready|yet)|pending|still \w+ing)\b/i.test(line)))
      return "polls";
    if (!LOOKS.test(call) && !PROBES.test(shape.action)) return null;
    return stillGoing && LOOKS.test(call) ? "polls" : "probes";
  }
  if (LOOKS.test(call) || (FETCHES_NEWS.test(tool) && /^(?:\[\]|\{\}|null)$/.test(lines.join("")))) return "polls";
  return !shape.searches && !SENDS.test(call) && (stillGoing || (lines.length === 0 && shape.kind !== "run"))
    ? "polls"
    : null;
}
