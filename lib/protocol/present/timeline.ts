import type { EventEntry, LogEntry, NoteEntry } from "@/lib/diagnosis/log";
import { readStep } from "@/lib/diagnosis/steps/read-step";
import type { Directive } from "../directives";
import type { EventOf, KnownEvent } from "../events";
import type { Action, AgentRequest } from "../requests";
import { clip, formatDuration, indented } from "../text";
import { outcomeOf } from "./request";

export interface Item {
  id: string;
  at: number;
  kind: "read" | "edit" | "run" | "other" | "message" | "verdict" | "person" | "effect" | "life";
  /** A sentence. Commands and names stand in backticks. */
  title: string;
  failed?: boolean;
  /** A line under the title, and what opening the item shows. */
  note?: string;
  action?: Action;
  output?: string;
  markdown?: string;
  href?: string;
}

export interface Related {
  requests: Map<string, AgentRequest>;
  directives: Map<string, Directive>;
}

type Described = Omit<Item, "id" | "at">;

const code = (text: string) => `\`${clip(text, 160).replaceAll("`", "'").replaceAll("\n", " ")}\``;
const spaced = (name: string) => name.replaceAll("_", " ");

function describeStep(event: EventOf<"tool.finished">, { id, at }: EventEntry): Described {
  const { tool, input, output, ok, exitCode, durationMs } = event;
  const step = readStep({ moment: { id, at, costUsd: null }, tool, input, output, ok, exitCode, durationMs });
  const verb = step.kind === "edit" ? (step.failed ? "Tried to edit" : "Edited") : "Read";
  const onFile = step.path && (step.kind === "edit" || step.kind === "read") ? `${verb} ${code(step.path)}` : null;
  const slow = durationMs && durationMs >= 5000 ? `Took ${formatDuration(durationMs)}` : undefined;
  return {
    kind: step.kind,
    title: step.command ? `Ran ${code(step.command)}` : (onFile ?? `Called ${code(step.label)}`),
    failed: step.failure !== null,
    note: step.failure?.line || slow,
    action: input === undefined ? undefined : { tool, input },
    output: step.output || (output === undefined ? undefined : indented(output, 1)),
  };
}

function describeVerdict({ ok, checks = [], failures = [], subject }: EventOf<"verdict">): Described {
  const red = [...failures, ...checks.filter((one) => one.ok === false || one.failed || one.failing?.length)];
  const names = [...new Set(red.map(({ name }) => code(name)))].slice(0, 6).join(", ");
  const failed = !ok || red.length > 0;
  return {
    kind: "verdict",
    title: failed ? `Checks failed${names && `: ${names}`}` : "Checks reported a pass",
    failed,
    note: subject,
    output: red.flatMap(({ output }) => output || []).join("\n\n"),
  };
}

function describeEvent(entry: EventEntry): Described {
  // Ingest checked each event of a known type against its schema.
  const event = entry.body as KnownEvent;
  switch (event.type) {
    case "tool.finished":
      return describeStep(event, entry);
    case "tool.started":
      return { kind: "other", title: `Started ${code(event.tool)}`, action: { tool: event.tool, input: event.input } };
    case "verdict":
      return describeVerdict(event);
    case "message": {
      const title = event.role === "user" ? "The user said" : "The agent said";
      return { kind: "message", title, note: event.text, markdown: event.text.length > 60 ? event.text : undefined };
    }
    case "effect":
      return { kind: "effect", title: event.summary };
    case "metric":
      return { kind: "verdict", title: `${code(event.name)} is ${event.value}` };
    case "run.started":
      return { kind: "life", title: "The run reported its details", note: event.title };
    case "run.idle":
      return { kind: "life", title: `Went idle: ${spaced(event.reason)}`, note: event.message };
    case "run.finished":
      return { kind: "life", title: `Finished: ${spaced(event.outcome)}`, note: event.summary };
    case "iteration.started":
      return { kind: "life", title: event.n === undefined ? "Another iteration" : `Iteration ${event.n}` };
    case "node.started":
      return { kind: "life", title: `Entered ${code(event.node)}` };
    case "node.finished":
      return { kind: "life", title: `Left ${code(event.node)}`, failed: event.ok === false };
    default: {
      const { run: _run, type, id: _id, at: _at, ...input } = entry.body;
      const said = "text" in input && typeof input.text === "string" ? input.text : "";
      if (said && type.startsWith("context.")) return { kind: "life", title: clip(said, 200) };
      return { kind: "other", title: `Reported ${code(type)}`, note: said || undefined, action: { input } };
    }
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
      title: outcomeOf(request),
      note: [...Object.values(answers).flat(), note ?? []].flat().join(" · "),
    };
  }
  if (body.type === "directive.sent") {
    const sent = directives.get(body.directive);
    return { kind: "person", title: `${sent?.by ?? "Someone"} ${SENT[body.kind]}`, note: sent?.text ?? undefined };
  }
  if (body.type === "verdict.marked_wrong") {
    return { kind: "person", title: `${body.by} marked round ${body.verdict.round} as wrong`, note: body.note };
  }
  if (body.type === "finding.dismissed") return { kind: "person", title: "A finding was dismissed" };
  return body.type === "run.closed" ? { kind: "person", title: "A reviewer closed the run" } : null;
}

/** A log entry in words, or null for the server's own bookkeeping. */
export function itemOf(entry: LogEntry, related: Related): Item | null {
  const described = entry.origin === "event" ? describeEvent(entry) : describeNote(entry, related);
  return described && { id: entry.id, at: entry.at, ...described };
}
