import { objectsIn } from "@/lib/values/json";
import { structured, textOf } from "../decode/attributes";

/** The parts of each message in a list of `{role, parts}` or `{role, content}`. */
export function messagesOf(value: unknown) {
  return objectsIn(structured(value)).map(({ role, parts, content }) => ({
    role,
    parts: typeof content === "string" ? [{ text: content }] : objectsIn(parts ?? content),
  }));
}

type Message = ReturnType<typeof messagesOf>[number];

function wordsOf(message: Message | undefined): string | undefined {
  const spoken = message?.parts.filter((part) => (part.type ?? "text") === "text" && !part.thought) ?? [];
  return textOf(spoken.flatMap((part) => textOf(part.content) ?? textOf(part.text) ?? []).join("\n"));
}

/** What the user has just said. A list that ends otherwise is a turn that goes on. */
export function promptOf(messages: Message[]): string | undefined {
  const last = messages.at(-1);
  return last?.role === "user" ? wordsOf(last) : undefined;
}

export const answerOf = (messages: Message[]) => wordsOf(messages.at(-1));
