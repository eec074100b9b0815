import { type EventEntry, isUndated, type LogEntry, type NoteEntry } from "@/lib/core/log";
import { unwrapJson } from "@/lib/core/steps/json";
import { readShape, readStep } from "@/lib/core/steps/read-step";
import type { Step } from "@/lib/core/steps/step";
import type { Directive } from "../protocol/directives";
import {
  type CallStatus,
  callFacts,
  type EventOf,
  type IdleReason,
  type KnownEvent,
  knownEvent,
} from "../protocol/events";
import type { Evidence } from "../protocol/fields";
import type { Action, AgentRequest } from "../protocol/requests";
import type { Run } from "../protocol/runs";
import { clip, formatDuration } from "../text/format";
import { mapTexts } from "../values/json";
import { editedLines } from "./approved-edit";
import { fieldsOf } from "./fields";
import { shortenPaths } from "./paths";
import { outcomeLabel } from "./request";
import { plainPreview } from "./result";
import { commentLine, ITEM_LABELS, reviewSentence, snapshotSentence } from "./work-sentences";

export interface TimelineEntry {
  id: string;
  /** Null for an imported event that had no time. */
  at: number | null;
  kind:
    | "read"
    | "edit"
    | "run"
    | "other"
    | "message"
    | "verdict"
    | "person"
    | "effect"
    | "lifecycle"
    | "snapshot"
    | "item";
  /** A sentence. Commands and names stand in backticks. */
  title: string;
  /** The title without what differs each time, such as an iteration's number. Repeats are compared by it. */
  genericTitle?: string;
  failed?: boolean;
  /** For a call that has neither failed nor passed. */
  status?: CallStatus;
  /** A line under the title, and what opening the item shows. */
  note?: string;
  action?: Action;
  output?: string;
  markdown?: string;
  evidence?: Evidence[];
  href?: string;
}

export interface Related {
  requests: Map<string, AgentRequest>;
  directives: Map<string, Directive>;
}

/** By the id of the event that started each. */
export type CallsWithoutResult = Map<string, "open" | "ended">;

/** What the run knows beyond one entry. */
export interface Surroundings extends Related, Pick<Run, "folder" | "repo"> {
  calls: CallsWithoutResult;
  /** An `item` event that changes only its state gives no title. */
  itemTitles: Map<string, string | null>;
}

type Described = Omit<TimelineEntry, "id" | "at">;

const code = (text: string) => `\`${clip(text, 160).replaceAll("`", "'").replaceAll("\n", " ")}\``;
const spaced = (name: string) => name.replaceAll("_", " ");

/** A structured result as a line for each value. */
function readable(output: unknown): string {
  const data = unwrapJson(output ?? "");
  if (typeof data !== "object") return String(data);
  return fieldsOf(data)
    .filter(({ value }) => !/^(?:null|""|\[\]|\{\})$/.test(value))
    .map(({ name, value }) => (name === "input" ? value : `${name}: ${value}`))
    .join("\n");
}

/** A command's output keeps its paths, since it may be a file's text or the answer to `pwd`. */
const resultOf = ({ command, output }: Step, around: Surroundings) =>
  command ? readable(output) : shortenPaths(readable(output), around);

/** The first line, since the rest is mostly a file that it writes. */
function commandOf(command: string, around: Surroundings): string {
  const [first = "", ...rest] = clip(command.trim(), 2000).split("\n");
  return shortenPaths(first, around).replace(/^cd (["']?)\.\1 && /, "") + (rest.length > 0 ? " …" : "");
}

const actionOf = (tool: string, input: unknown, around: Surroundings): Action | undefined =>
  input === undefined
    ? undefined
    : { tool, input: mapTexts(input, (text, field) => (/path$/i.test(field) ? shortenPaths(text, around) : text)) };

function describeStep(event: EventOf<"tool.finished">, { id, at }: EventEntry, around: Surroundings): Described {
  const { tool, input, output, ok, exitCode, durationMs } = event;
  const ref = { id, at, costUsd: null };
  const step = readStep({ ref, tool, input, output, ok, exitCode, durationMs, ...callFacts.parse(event) });
  const { status } = event;
  const verb =
    step.kind === "edit" ? (step.failed || status ? "Tried to edit" : "Edited") : status ? "Tried to read" : "Read";
  const ran = status === "running" ? "Started" : status ? "Tried to run" : "Ran";
  const failure = status ? null : step.failure;
  const isOnFile = step.kind === "edit" || (step.kind === "read" && !step.searches);
  const onFile = step.path && isOnFile ? `${verb} ${code(shortenPaths(step.path, around))}` : null;
  const isFileText = step.kind === "read" && step.path && !step.searches && typeof output === "string";
  const slow = durationMs && durationMs >= 5000 ? `Took ${formatDuration(durationMs)}` : undefined;
  return {
    kind: step.kind,
    title: step.command
      ? `${ran} ${code(commandOf(step.command, around))}`
      : (onFile ??
        `${status && status !== "running" ? "Tried to call" : "Called"} ${code(shortenPaths(step.label, around))}`),
    failed: failure !== null,
    status,
    note: failure?.line ? shortenPaths(failure.line, around) : slow,
    action: actionOf(tool, input, around),
    // A file that was read is shown as it is, even if it holds JSON.
    output: isFileText ? step.output : resultOf(step, around),
    evidence: event.evidence,
  };
}

const WITHOUT_RESULT = { open: ", with no result yet", ended: ", which ended with no result" };

function describeStart({ tool, input }: EventOf<"tool.started">, id: string, around: Surroundings): Described {
  const standing = around.calls.get(id);
  const { kind, command, label } = readShape(tool, input);
  return {
    kind,
    title: `Started ${code(commandOf(command ?? label, around))}${standing ? WITHOUT_RESULT[standing] : ""}`,
    action: actionOf(tool, input, around),
  };
}

function describeVerdict({ ok, checks = [], failures = [], subject, evidence }: EventOf<"verdict">): Described {
  const red = [...failures, ...checks.filter((one) => one.ok === false || one.failed || one.failing?.length)];
  const failed = !ok || red.length > 0;
  const names = [...new Set((failed ? red : checks).map(({ name }) => code(name)))].slice(0, 6).join(", ");
  return {
    kind: "verdict",
    title: `Checks ${failed ? "failed" : "reported a pass"}${names && `: ${names}`}`,
    evidence,
    failed,
    note: subject,
    output: red.flatMap(({ output }) => output || []).join("\n\n"),
  };
}

/** What an agent or a person wrote: its start under the title, and all of it when opened. */
function wordsOf(text: string | undefined, around: Surroundings): Pick<Described, "note" | "markdown"> {
  if (!text) return {};
  return { note: shortenPaths(plainPreview(text), around), markdown: text.length > 60 ? text : undefined };
}

const IDLE: Record<IdleReason, string> = {
  no_work: "Ended its turn, with nothing left to do",
  needs_person: "Ended its turn, and needs a reply",
  unexplained: "Ended its turn",
  resource_down: "Blocked by something that is down",
  rate_limited: "Out of quota",
};

/** What the hook reports in a sentence of its own. */
const SAYS_ITSELF = /^context\.|^api\.failed$/;

function describeOther({
  run: _run,
  type,
  id: _id,
  at: _at,
  seq: _seq,
  source: _source,
  ...input
}: EventEntry["body"]): Described {
  const said = "text" in input && typeof input.text === "string" ? input.text : "";
  if (said && SAYS_ITSELF.test(type)) return { kind: "lifecycle", title: clip(said, 200) };
  if (type === "run.sent_back")
    return { kind: "lifecycle", title: "Loopwatch told the agent to go on", note: said, output: said };
  return { kind: "other", title: `Reported ${code(type)}`, note: said || undefined, action: { input } };
}

function describeEvent(entry: EventEntry, around: Surroundings): Described {
  // An earlier release stored what it did not know unchecked, under names that have a meaning now.
  const event: KnownEvent | undefined = knownEvent.safeParse(entry.body).data;
  switch (event?.type) {
    case "tool.finished":
      return describeStep(event, entry, around);
    case "tool.started":
      return describeStart(event, entry.id, around);
    case "verdict":
      return describeVerdict(event);
    case "message": {
      if (!event.text) return { kind: "message", title: "Files were attached", evidence: event.evidence };
      const title = event.role === "user" ? "The user said" : "The agent said";
      return { kind: "message", title, ...wordsOf(event.text, around), evidence: event.evidence };
    }
    case "snapshot": {
      const paths = (event.files ?? []).slice(0, 10).map(({ path }) => path);
      return { kind: "snapshot", title: snapshotSentence(event), note: paths.join(", ") };
    }
    case "snapshot.skipped":
      return { kind: "snapshot", title: "Loopwatch could not look at the files", note: event.reason };
    case "checks.started":
      return { kind: "verdict", title: `Started ${event.names?.slice(0, 6).map(code).join(", ") || "the checks"}` };
    case "checks.cancelled":
      return { kind: "verdict", title: "The checks were cut short" };
    case "item": {
      const title = clip(event.title ?? around.itemTitles.get(event.item) ?? event.item, 200);
      return {
        kind: "item",
        title: `${ITEM_LABELS[event.state]}: ${title}`,
        note: event.note,
        evidence: event.evidence,
      };
    }
    case "effect":
      return { kind: "effect", title: shortenPaths(event.summary, around) };
    case "metric":
      return { kind: "verdict", title: `${code(event.name)} is ${event.value}` };
    case "run.started":
      return { kind: "lifecycle", title: "The run started", note: event.title };
    case "run.idle":
      return {
        kind: "lifecycle",
        title: event.background ? "Waiting for its own work" : IDLE[event.reason],
        ...wordsOf(event.message, around),
      };
    case "run.finished":
      return {
        kind: "lifecycle",
        title: event.outcome === "unknown" ? "Finished" : `Finished: ${spaced(event.outcome)}`,
        ...wordsOf(event.summary, around),
      };
    case "iteration.started":
      if (event.n === undefined) return { kind: "lifecycle", title: "Another iteration" };
      return { kind: "lifecycle", title: `Iteration ${event.n}`, genericTitle: "New iteration" };
    case "node.started":
      return { kind: "lifecycle", title: `Entered ${code(event.node)}` };
    case "node.finished":
      return { kind: "lifecycle", title: `Left ${code(event.node)}`, failed: event.ok === false };
    default:
      return describeOther(entry.body);
  }
}

const SENT = {
  steer: "steered it",
  pause: "asked it to pause",
  resume: "asked it to resume",
  stop: "asked it to stop",
};

function describeNote({ body }: NoteEntry, { requests, directives }: Related): Described | null {
  if (body.type === "request.opened" || body.type === "request.closed") {
    const request = requests.get(body.request);
    if (!request) return null;
    const link = { kind: "person", href: `/requests/${request.id}` } as const;
    if (body.type === "request.opened") return { ...link, title: "The agent asked", note: request.title };
    const { answers = {}, note } = request.decision ?? {};
    return {
      ...link,
      title: outcomeLabel(request),
      note: [editedLines(request).slice(0, 4), ...Object.values(answers), note ?? []].flat().join(" · "),
    };
  }
  if (body.type === "directive.sent") {
    const sent = directives.get(body.directive);
    // The review's own entry says it.
    if (sent?.review) return null;
    return { kind: "person", title: `${sent?.by ?? "Someone"} ${SENT[body.kind]}`, note: sent?.text ?? undefined };
  }
  if (body.type === "review.recorded") {
    const said = [body.note ?? [], ...body.comments.map(commentLine)].flat();
    return { kind: "person", title: reviewSentence(body), note: said.join(" · "), output: said.join("\n\n") };
  }
  if (body.type === "verdict.marked_wrong") {
    return { kind: "person", title: `${body.by} marked round ${body.verdict.round} as wrong`, note: body.note };
  }
  if (body.type === "run.renamed") return { kind: "person", title: `${body.by} renamed the run`, note: body.title };
  if (body.type === "finding.dismissed") return { kind: "person", title: "A finding was dismissed" };
  if (body.type === "finding.restored") return { kind: "person", title: "A dismissal was undone" };
  if (body.type === "run.marked") {
    return {
      kind: "person",
      title: `${body.by} ${body.stuck ? "marked the run as stuck" : "took back the mark that it was stuck"}`,
    };
  }
  return body.type === "run.closed" ? { kind: "person", title: "A reviewer closed the run" } : null;
}

/** A log entry in words, or null for the server's own bookkeeping. */
export function timelineEntryOf(entry: LogEntry, around: Surroundings): TimelineEntry | null {
  const described = entry.origin === "event" ? describeEvent(entry, around) : describeNote(entry, around);
  return described && { id: entry.id, at: isUndated(entry) ? null : entry.at, ...described };
}
