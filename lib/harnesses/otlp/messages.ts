import { objectsOf, structured, textOf } from "./attributes";

/** The parts of each message in a list of `{role, parts}` or `{role, content}`. */
export function messagesOf(value: unknown) {
  return objectsOf(structured(value)).map(({ role, parts, content }) => ({
    role,
    parts: typeof content === "string" ? [{ text: content }] : objectsOf(parts ?? content),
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
