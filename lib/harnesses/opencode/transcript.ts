// What `opencode export` writes, and what `opencode run --format json` prints: the same parts, without their messages.
import { imageEvidence } from "@/lib/core/attachments/inline-images";
import { asObject, type JsonObject, objectsIn } from "@/lib/values/json";
import { failure } from "../shared/hooks/common";
import type { EventBuilder } from "../shared/transcripts/event-builder";
import type { Format } from "../shared/transcripts/format";
import { baseName, contentText, text } from "../shared/values";
import { tokensOf } from "./tokens";
import { describeCall, endingOf, statusOf } from "./tools";

const isExport = ({ info, messages }: JsonObject) =>
  Array.isArray(messages) && /^ses_/.test(text(asObject(info).id) ?? "");
const isStreamed = ({ sessionID, part }: JsonObject) =>
  typeof sessionID === "string" && typeof asObject(part).messageID === "string";
const isSaid = (part: JsonObject) => part.type === "text" && !part.synthetic && !part.ignored;

function readPart(builder: EventBuilder, batch: string, id: string, part: JsonObject): void {
  if (isSaid(part)) builder.agentMessage(id, contentText(part.text));
  if (part.type !== "tool") return;
  const { status, input, output, error, metadata, time, attachments } = asObject(part.state);
  const tool = text(part.tool) ?? "tool";
  builder.setTime(asObject(time).start);
  builder.startTool(id, tool, input, { ...describeCall(tool, input), batch });
  builder.setTime(asObject(time).end);
  if (status === "error") builder.finishTool(id, { ok: false, output: error, status: statusOf(text(error)) });
  if (status !== "completed") return;
  builder.finishTool(id, {
    output,
    evidence: imageEvidence(attachments),
    ...endingOf(asObject(metadata).exit, output),
  });
}

function readMessage(builder: EventBuilder, id: string, info: JsonObject, parts: JsonObject[]): void {
  const { created, completed } = asObject(info.time);
  builder.setTime(created);
  if (info.role === "user") {
    builder.userMessage(id, contentText(parts.filter(isSaid)));
    return;
  }
  builder.addFacts({ model: text(info.modelID) });
  // The summary of a compaction is not the agent's word to anyone.
  for (const [index, part] of info.summary === true ? [] : parts.entries())
    readPart(builder, id, text(part.id) ?? `${id}.${index}`, part);
  builder.setTime(completed);
  builder.usage(id, text(info.modelID), tokensOf(info));
  const { name, data } = asObject(info.error);
  if (name === "MessageAbortedError") builder.interrupt(id);
  else if (typeof name === "string") {
    const { message, rateLimited } = failure(text(asObject(data).message) ?? name);
    builder.idle(id, rateLimited ? "rate_limited" : "resource_down", message);
  }
}

function readExport(builder: EventBuilder, file: JsonObject): void {
  const { id, title, parentID, directory, time } = asObject(file.info);
  builder.setTime(asObject(time).created);
  builder.beginRun(text(id) ?? "", { harness: "opencode", parent: text(parentID), repo: baseName(directory) });
  for (const [index, { info, parts }] of objectsIn(file.messages).entries())
    readMessage(builder, text(asObject(info).id) ?? `${index}`, asObject(info), objectsIn(parts));
  // Until a model has named the session, its title is only the date.
  if (!/^(?:New|Child) session - /.test(text(title) ?? "")) builder.setTitle(text(title));
}

function readStreamed(builder: EventBuilder, record: JsonObject): void {
  const part = asObject(record.part);
  const [session, message, id] = [text(record.sessionID), text(part.messageID), text(part.id)];
  if (!session || !message || !id) return;
  builder.setTime(record.timestamp);
  builder.beginRun(session, { harness: "opencode" });
  readPart(builder, message, id, part);
  if (part.type === "step-finish") builder.usage(message, undefined, tokensOf(part));
}

export const format: Format = {
  recognises: (record) => isExport(record) || isStreamed(record),
  open: (builder) => ({ read: (record) => (isExport(record) ? readExport : readStreamed)(builder, record) }),
};
