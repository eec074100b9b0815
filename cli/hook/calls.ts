import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import type { ToolCall } from "@/lib/harnesses/hooks/adapter";
import { commandOf, pathOf } from "@/lib/harnesses/hooks/fields";
import type { AgentRequest } from "@/lib/protocol/requests";
import { digest } from "./memory";
import type { OpenCall } from "./notes";
import type { Session } from "./session";

export const printOf = ({ tool, input }: ToolCall) => digest(JSON.stringify([tool, input]));

function subjectOf({ input }: ToolCall): string | undefined {
  const subject = commandOf(input) ?? basename(pathOf(input) ?? "");
  return subject ? digest(subject) : undefined;
}

/** Remembers a call, under the harness's own id where there is one. */
export function openCall({ memory }: Session, given: ToolCall, unseen = false): OpenCall {
  const print = printOf(given);
  const planned = () =>
    memory.all("planned").find((one) => one.print === print && memory.take("planned", one.call))?.call;
  const call = given.call ?? planned() ?? randomUUID();
  const open = { call, tool: given.tool, print, subject: subjectOf(given), at: Date.now(), unseen };
  memory.set("call", open, call);
  return open;
}

/** The open calls that this may be, likeliest first. Hooks give the same call's input with small differences. */
export function candidates({ memory }: Session, given: ToolCall): OpenCall[] {
  const byId = given.call && memory.get("call", given.call);
  if (byId) return [byId];
  // A call with an id of its own is never another call that has one.
  const open = memory
    .all("call")
    .filter((one) => !given.call || one.unseen)
    .sort((a, b) => a.at - b.at);
  const [print, subject] = [printOf(given), subjectOf(given)];
  const same = open.filter((one) => one.print === print);
  if (same.length > 0) return same;
  return open.filter((one) => (subject ? one.subject === subject : !one.subject && one.tool === given.tool));
}

/** Marks the request about a call, if one waits, to be withdrawn with `reason`. */
export function dropRequest({ memory }: Session, call: string, reason: string): void {
  const request = memory.take("asked", call)?.request;
  if (request) memory.set("stale", { request, reason }, request);
}

export function closeCall(session: Session, call: string, reason: string): void {
  session.memory.take("call", call);
  dropRequest(session, call, reason);
}

export function closeCalls(session: Session, reason: string): void {
  for (const { call } of session.memory.all("call")) closeCall(session, call, reason);
  for (const { call } of session.memory.all("planned")) session.memory.take("planned", call);
}

/** Withdraws the requests that are no longer needed. What the server does not hear now, a later call tells it. */
export async function withdrawStale({ link, memory }: Session): Promise<void> {
  for (const { request, reason } of memory.all("stale")) {
    const path = `/api/v1/requests/${encodeURIComponent(request)}?${new URLSearchParams({ reason })}`;
    const reply = await link.call<AgentRequest>({ method: "DELETE", path, expect: "status" });
    if (reply.kind === "away") return;
    memory.take("stale", request);
    if (reply.kind === "refused" && (reply.body.request as AgentRequest | undefined)?.status === "decided") {
      link.report({ type: "receipt", of: request, applied: false, note: `The decision came too late. ${reason}` });
    }
  }
}
