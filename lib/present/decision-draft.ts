// From what a person has typed about a request to the decision that is sent. Every card and sheet goes through this.

import { emptiedEditError } from "@/lib/core/emptied-edit";
import { isObject } from "@/lib/values/json";
import type { Action, Decision, DecisionInput, Question } from "../protocol/requests";
import { indented } from "../text/format";

export interface Reply {
  chosen: string[];
  text: string;
}

export interface DecisionDraft {
  note: string;
  /** The text of each of `editableFields`, or null if none was touched. */
  edit: string[] | null;
  /** In the order of the questions. */
  replies: Reply[];
  /** The server has recorded the decision that was made from this draft. */
  sent?: boolean;
}

export const NO_DRAFT: DecisionDraft = { note: "", edit: null, replies: [] };
export const NO_REPLY: Reply = { chosen: [], text: "" };

const hasFields = (input: unknown): input is object => isObject(input) && Object.keys(input).length > 0;

/** A box for each field of the input. Text stays text; anything else is edited as JSON. */
export function editableFields({ input }: Action) {
  return Object.entries(hasFields(input) ? input : { input }).map(([name, value]) => ({
    name,
    isJson: typeof value !== "string",
    text: typeof value === "string" ? value : indented(value ?? null, 2),
  }));
}

export interface Edit {
  fields: { name: string; text: string }[];
  input: unknown;
  /** Why it cannot be approved. */
  error: string | null;
}

/** Null if the texts leave the action as it was asked. */
export function readEdit(action: Action | null, texts: string[] | null): Edit | null {
  if (!action || !texts) return null;
  const fields = editableFields(action).map((field, at) => ({ ...field, text: texts[at] ?? field.text }));
  const values: [string, unknown][] = [];
  for (const { name, isJson, text } of fields) {
    try {
      values.push([name, isJson ? JSON.parse(text) : text]);
    } catch {
      return { fields, input: undefined, error: `“${name}” is not valid JSON.` };
    }
  }
  const input = hasFields(action.input) ? Object.fromEntries(values) : values[0]?.[1];
  if (JSON.stringify(input) === JSON.stringify(action.input ?? null)) return null;
  return { fields, input, error: emptiedEditError(action.input, input) };
}

/** One answer is allowed and an option is chosen, so what was typed goes along as a note. */
export const textIsNote = (question: Question, reply: Reply) => !question.multiple && reply.chosen.length > 0;

/** What answering and declining would each send, and how many questions still lack an answer. */
export function readReplies(questions: Question[], replies: Reply[]) {
  const read = questions.map((question, at) => {
    const reply = replies[at] ?? NO_REPLY;
    const typed = reply.text.trim() ? [reply.text.trim()] : [];
    const isNote = textIsNote(question, reply);
    return { id: question.id, typed, answer: [...reply.chosen, ...(isNote ? [] : typed)], notes: isNote ? typed : [] };
  });
  const answers = Object.fromEntries(read.map(({ id, answer }) => [id, answer]));
  return {
    open: read.filter(({ answer }) => answer.length === 0).length,
    answer: {
      outcome: "answered",
      answers,
      note: read.flatMap(({ notes }) => notes).join("\n"),
    } satisfies DecisionInput,
    decline: { outcome: "rejected", note: read.flatMap(({ typed }) => typed).join("\n") } satisfies DecisionInput,
  };
}

/** What was typed and is not in the decision. A decision may be the person's own though its reply was lost. */
export function unsentTexts(draft: DecisionDraft, action: Action | null, decision: Decision | null): string[] {
  if (draft.sent) return [];
  const recorded = [decision?.note ?? "", ...Object.values(decision?.answers ?? {}).flat()];
  const words = [draft.note, ...draft.replies.map(({ text }) => text)]
    .map((text) => text.trim())
    .filter((text) => !recorded.some((one) => one.includes(text)));
  const edit = readEdit(action, draft.edit);
  if (!action || !edit || (!edit.error && JSON.stringify(edit.input) === JSON.stringify(decision?.input))) return words;
  const asked = editableFields(action);
  return [...edit.fields.flatMap(({ text }, at) => (text.trim() && text !== asked[at]?.text ? text : [])), ...words];
}
