// Some hooks give no id for their tool call, so calls are matched by their input.
import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import type { ToolCall } from "@/lib/harnesses/shared/hooks/adapter";
import { commandOf, pathOf } from "@/lib/harnesses/shared/hooks/fields";
import type { CallFacts } from "@/lib/protocol/events";
import type { Hook } from "./hook";
import { digest } from "./state/file-store";
import type { OpenCall } from "./state/files";
import * as on from "./state/machine";

export const fingerprint = ({ tool, input }: ToolCall) => digest(JSON.stringify([tool, input]));

function subjectOf({ input }: ToolCall): string | undefined {
  const subject = commandOf(input) ?? basename(pathOf(input) ?? "");
  return subject ? digest(subject) : undefined;
}

export function factsOf({ adapter, state }: Hook, { call, tool, input }: ToolCall): CallFacts {
  const { kind, path } = adapter.describeCall(tool, input);
  return { kind, path, ...on.batchOf(call, state.files) };
}

/** A call to open, under the harness's id, else the transcript's, else a new one. */
export function identifyCall(hook: Hook, given: ToolCall, unseen = false): OpenCall {
  const { state } = hook;
  const print = fingerprint(given);
  const planned = () =>
    state.files.all("planned").find((one) => one.print === print && state.apply(on.plannedIdTaken, one))?.call;
  const call = given.call ?? planned() ?? randomUUID();
  return {
    call,
    tool: given.tool,
    print,
    subject: subjectOf(given),
    at: Date.now(),
    unseen,
    facts: factsOf(hook, { ...given, call }),
  };
}

/** The open calls that this may be, likeliest first. Hooks give the same call's input with small differences. */
export function matchingCalls({ state }: Hook, given: ToolCall): OpenCall[] {
  const byId = given.call && state.files.get("call", given.call);
  if (byId) return [byId];
  // A call with an id of its own is never another call that has one.
  const open = state.files
    .all("call")
    .filter((one) => !given.call || one.unseen)
    .sort((a, b) => a.at - b.at);
  const [print, subject] = [fingerprint(given), subjectOf(given)];
  const same = open.filter((one) => one.print === print);
  if (same.length > 0) return same;
  return open.filter((one) => (subject ? one.subject === subject : !one.subject && one.tool === given.tool));
}
