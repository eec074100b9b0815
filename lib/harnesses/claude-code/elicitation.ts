// An MCP server's question to the user: a form of flat fields, a plain confirmation, or a page to visit.
import { asArray, asObject, type JsonObject, objectsIn } from "@/lib/values/json";
import type { HookEvent, Prompt, Reaction } from "../shared/hooks/adapter";
import { forEvent } from "../shared/hooks/common";
import { oneLine, questionId } from "../shared/hooks/prompts";
import { text } from "../shared/values";

/** Stands where a tool's name would, since the payloads name no call. */
export const ELICITATION = "MCP elicitation";
/** A request needs an answer to each of its questions. */
const LEAVE_EMPTY = "Leave empty";

type Answers = Record<string, string[]>;
type Choice = { label: string; value: unknown };
type Field = { id: string; name: string; title: string; schema: JsonObject; choices: Choice[]; isRequired: boolean };

function choicesOf(schema: JsonObject): Choice[] {
  if (schema.type === "array") return choicesOf(asObject(schema.items));
  if (schema.type === "boolean") return [true, false].map((value) => ({ label: value ? "Yes" : "No", value }));
  const titled = objectsIn(schema.oneOf ?? schema.anyOf).map((one) => [one.const, one.title]);
  const plain = asArray(schema.enum).map((value, index) => [value, asArray(schema.enumNames)[index]]);
  return [...titled, ...plain].map(([value, title]) => ({
    label: text(title) ?? text(value) ?? JSON.stringify(value),
    value,
  }));
}

function fieldsOf(payload: JsonObject): Field[] {
  const { properties, required } = asObject(payload.requested_schema);
  return Object.entries(asObject(properties)).map(([name, given], index) => {
    const schema = asObject(given);
    const [title, isRequired] = [text(schema.title) ?? name, asArray(required).includes(name)];
    return { id: questionId(index), name, title, schema, choices: choicesOf(schema), isRequired };
  });
}

function outOfRange(size: number, least: unknown, most: unknown, unit = ""): string | undefined {
  if (typeof least === "number" && size < least) return `at least ${least}${unit}`;
  return typeof most === "number" && size > most ? `at most ${most}${unit}` : undefined;
}

/** The answer in the field's own type, and what the field `needs` if it does not take that. */
function read({ id, schema, choices, isRequired }: Field, answers: Answers): { value?: unknown; needs?: string } {
  const given = (answers[id] ?? []).filter((one) => isRequired || one !== LEAVE_EMPTY);
  const [first] = given;
  if (first === undefined) return { needs: isRequired ? "an answer" : undefined };
  if (choices.length > 0) {
    const isNamed = ({ label, value }: Choice, words: string) =>
      [label, String(value)].some((name) => name.toLowerCase() === words.trim().toLowerCase());
    const chosen = given.map(
      (words) => (choices.find(({ label }) => label === words) ?? choices.find((one) => isNamed(one, words)))?.value,
    );
    if (chosen.includes(undefined)) return { needs: "one of its options" };
    if (schema.type !== "array") return { value: chosen[0] };
    return { value: chosen, needs: outOfRange(chosen.length, schema.minItems, schema.maxItems, " of its options") };
  }
  if (schema.type !== "number" && schema.type !== "integer")
    return { value: first, needs: outOfRange([...first].length, schema.minLength, schema.maxLength, " characters") };
  const value = Number(first);
  if (schema.type === "integer" && !Number.isInteger(value)) return { needs: "a whole number" };
  return { value, needs: Number.isFinite(value) ? outOfRange(value, schema.minimum, schema.maximum) : "a number" };
}

function promptFor(payload: JsonObject, fields: Field[]): Prompt {
  const [message = "It needs your input.", url] = [text(payload.message), text(payload.url)];
  const whole = `${text(payload.mcp_server_name) ?? "An MCP server"} asks: ${message}`;
  const title = oneLine(whole, 160);
  const parts = [title !== whole && message, url && `Approve once you have done what this page asks: <${url}>`];
  const context = parts.filter(Boolean).join("\n\n") || undefined;
  // With no action, no rule can answer in the person's place.
  if (fields.length === 0) return { kind: "approval", title, context, editable: false };
  const questions = fields.map(({ id, title, schema, choices, isRequired }) => ({
    id,
    text: [title, text(schema.description), text(schema.format) && `(${schema.format})`].filter(Boolean).join(" · "),
    multiple: schema.type === "array",
    // A request holds 100 options, and any other can still be typed.
    options: [
      ...choices
        .slice(0, 99)
        .map(({ label, value }) => ({ label, recommended: value === schema.default || undefined })),
      ...(isRequired ? [] : [{ label: LEAVE_EMPTY }]),
    ],
  }));
  return { kind: "question", title, context, questions };
}

export function elicitation(payload: JsonObject): HookEvent {
  const fields = fieldsOf(payload);
  const faultIn = (answers: Answers) =>
    fields
      .flatMap((field) => {
        const { needs } = read(field, answers);
        return needs ? `“${field.title}” needs ${needs}.` : [];
      })
      .join(" ") || undefined;
  const input = { server: payload.mcp_server_name, message: payload.message };
  return { kind: "permission", tool: ELICITATION, input, prompt: promptFor(payload, fields), dialog: { faultIn } };
}

/** The dialog has been up for some seconds. It is news only if its own hook could not file it. */
export function elicitationNotice(payload: JsonObject): HookEvent | null {
  if (!/^elicitation_(?:url_)?dialog$/.test(text(payload.notification_type) ?? "")) return null;
  const prompt: Prompt = { kind: "question", title: "An MCP server needs your input." };
  return { kind: "terminal_prompt", tool: ELICITATION, input: {}, prompt };
}

export function elicitationOutput(reaction: Reaction, payload: JsonObject): object | null {
  if (reaction.kind === "deny") return forEvent(payload, { action: "decline" });
  if (reaction.kind === "halt") return forEvent(payload, { action: "cancel" });
  if (reaction.kind === "allow") return forEvent(payload, { action: "accept", content: payload.url ? undefined : {} });
  if (reaction.kind !== "answer") return null;
  const values = fieldsOf(payload).map((field) => [field.name, read(field, reaction.answers).value]);
  return forEvent(payload, { action: "accept", content: Object.fromEntries(values) });
}
