import { commandsRun } from "@/lib/core/shell/commands";
import { head } from "@/lib/text/format";
import { readsOnly } from "./guess-command";
import { ERROR_LINE, EXCEPTION, EXIT_CODE, isExitCode, isMessage, showsFailedCheck, withoutTags } from "./output-lines";
import type { CallShape, Failure, Step } from "./step";

// How a call ended, read from its output where the harness did not say, or where a pipe may have hidden it.

/** An opening so plain that it outweighs a harness that calls every reply a success. */
const PLAIN_REFUSAL = /^(?:<\w{0,12}error>|error(?::| \w{1,12}ing\b| in\b| while\b)|failed to )/i;
/** A negative, which can be trusted in a sentence that is about the call itself. */
const NEGATIVE =
  /(?:^|\s)(?:\w{0,40}error|fail(?:ed|ure)|denied|rejected|forbidden|unauthori[sz]ed|invalid|incorrect|wrong|unknown|unable|cannot|can't|(?:could|did|does) not|not (?:been )?(?:applied|allowed|permitted|granted|found|unique)|no (?:such|replacement)|timed out|too many|rate limit)s?(?![\w/-]|\.\w)/i;
const NOT_APPLIED = /\bnot (?:been )?applied|\bsyntax error|\bno replacement|\bfailed(?::| to | with )/i;
const APPLIED = /^(?:\w{1,8} ){0,4}(?:applied|updated|saved|written|success)(?<!not \w{1,8}|not been \w{1,8})/i;

/** `saidOk`: the harness reported a success. */
export function showsFailure({ kind, command, path, action }: CallShape, lines: string[], saidOk: boolean): boolean {
  const opening = lines[0] !== undefined && isMessage(lines[0]) ? head(lines[0], 160) : "";
  if (kind === "read") {
    // What a read returns is someone's text, and may say anything. Only a short reply can be about the read itself.
    // Nor can plain data, which may quote the query.
    if (lines.length > 5 || HIT.test(opening) || opening.startsWith('{"')) return false;
    if (command !== null) return !saidOk && (opening.startsWith(`${action}: `) || opening.includes("sh: "));
    return saidOk ? path === null && PLAIN_REFUSAL.test(opening) : NEGATIVE.test(opening);
  }
  const isEditor = kind === "edit" && command === null;
  if (isEditor && APPLIED.test(opening)) return showsFailedCheck(lines);
  if (kind !== "run" && saidOk) return PLAIN_REFUSAL.test(opening) || (isEditor && NOT_APPLIED.test(opening));

  const edges = [...lines.slice(0, 4), ...lines.slice(-6)].filter(isMessage);
  const exitCode = edges.map((line) => EXIT_CODE.exec(line)?.[1]).findLast(Boolean);
  // A pipe into `tail` turns any exit code into 0, so a check's own count outweighs it.
  if (kind !== "other" && showsFailedCheck(lines)) return true;
  if (exitCode !== undefined) return exitCode !== "0";
  if (kind !== "run") return NEGATIVE.test(opening) || EXCEPTION.test(lines.at(-1) ?? "");
  // After a reported success only the closing lines count, and more of them when a pipe or a list hides the exit code.
  const telling = saidOk ? lines.slice(/\||; ?echo/.test(command ?? "") ? -3 : -1) : lines;
  return telling.some((line) => ERROR_LINE.test(line) && isMessage(line)) || (!saidOk && PLAIN_REFUSAL.test(opening));
}

const DECLINED = /\buser (?:doesn't want to|rejected|declined|denied)|\b(?:rejected|declined|denied) by (?:the )?user/i;
const CANCELLED = /\bsibling tool call|^cancell?ed\b|\b(?:interrupted|aborted|cancell?ed) by (?:the )?user/i;

export function guessStatus(shape: CallShape, lines: string[]): Step["status"] {
  if (lines.length > (shape.kind === "read" ? 1 : 4)) return null;
  const said = withoutTags(head(lines[0] ?? "", 100));
  return DECLINED.test(said) ? "declined" : CANCELLED.test(said) ? "cancelled" : null;
}

const HIT = /^(?:[\w./-]{1,200}:)?\d{1,7}:|^[\w./-]{1,200}\.\w{1,8}:/;
const NO_MATCH =
  /\b(?:no|0|zero) (?:\w{1,12} )?(?:match|matches|results?|files?|hits|items|records|documents)\b|\b(?:nothing|not) (?:was )?found|\bnot (?:match|return|find) |^(?:\[\]|\{\}|null|none)$|^\{.{0,40}": ?\[\]/i;

export function isEmptyHanded({ searches }: CallShape, lines: string[]): boolean {
  if (lines.length > 6 || lines.some((line) => HIT.test(line))) return false;
  // A search made from a program, or by a tool whose name does not tell, is known by its reply alone.
  if (!searches) return lines.some((line) => /\bno (?:\w{1,12} )?(?:results|matches) (?:were )?found/i.test(line));
  return lines.every(isExitCode) || lines.some((line) => NO_MATCH.test(line));
}

export const isMissingFile = ({ kind }: CallShape, { line }: Failure): boolean =>
  kind === "read" && /no such file|\b(?:file|directory|path)\b.{0,200} not (?:found|exist)/i.test(line);

export function isWholeSuite(shape: CallShape, lines: string[]): boolean {
  if (shape.kind !== "run" || /\w[./:]\w/.test(shape.action)) return false;
  return lines.slice(-8).some((line) => /\b[1-9]\d{0,5} pass(?:ed|ing)?\b|^OK\b|^ok\s|^[#ℹ] fail 0/.test(line));
}

/** In `sed -i … && grep …`, it may be the look afterwards that failed. */
export function failedAfterWriting({ command }: CallShape, failure: Failure | null): boolean {
  if (failure?.isCheck) return true;
  const last = commandsRun(command ?? "").at(-1);
  const [program = ""] = last?.words ?? [];
  if (!last || last.writesTo.length > 0 || !readsOnly(program)) return false;
  return !failure?.line || failure.line.startsWith(`${program}: `);
}

const LONG_SLEEP = /\bsleep (?:[2-9]\d|\d{3,6}|\d{1,3}m)/;
const ASKS_FOR_NEWS =
  /(?:^|[\s_/])(?:sleep|wait|poll|watch|(?<!\| ?)tail|logs|stdin|healthz?|ping|checks|inbox|(?<!git )status|ps)(?:$|[\s_])|[a-z_]output$/i;
const STILL_GOING =
  /\b(?:pending|queued|in[ _-]progress|(?:still|is) running|waiting|processing|not (?:ready|yet)|no new)\b|(?:^|\W{2})running\b/i;

/** Whether a call looks like waiting for something, which is a good reason to make it again. */
export function guessWaiting(tool: string, shape: CallShape, lines: string[], failed: boolean): Step["waiting"] {
  if (shape.writes) return null;
  const call = head(shape.command ?? (shape.kind === "other" && !shape.aside ? shape.label : tool), 300);
  if (LONG_SLEEP.test(call)) return "sleeps";
  // An empty command asks a terminal for more output.
  const asks = ASKS_FOR_NEWS.test(call) || call.trim() === "";
  const stillGoing = lines.length <= (failed && !asks ? 2 : 12) && lines.some((line) => STILL_GOING.test(line));
  if (failed) return stillGoing ? "polls" : asks || /^(?:curl|wget|nc|gh|ssh)\b/.test(shape.action) ? "probes" : null;
  if (asks) return "polls";
  const sends = /send|post|create|submit|start|write|update/i.test(call);
  return !shape.searches && !sends && (stillGoing || (lines.length === 0 && shape.kind !== "run")) ? "polls" : null;
}
