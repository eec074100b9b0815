import { createHash } from "node:crypto";
import { clip } from "../../protocol/text";
import type { Answer, Ask } from "../index";

/** How a framework is resumed. `declined` says why that is not what the person decided. */
export type Reply = { value: unknown; declined?: string; note?: string };

/** One thing that a paused framework waits for. */
export interface Pause {
  ask: Ask;
  /** Null when the framework has no way to be told this answer. It then stays paused. */
  replyTo(answer: Answer): Reply | null;
}

export const EXPIRED = "Nobody decided in time, so this was not done. That is not a rejection.";

export const digest = (...parts: unknown[]) =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);

/** The place names the occurrence. The content is added because frameworks give different actions one id. */
export const placed = (pause: Pause, ...place: unknown[]): Pause => ({
  ...pause,
  ask: { ...pause.ask, key: digest(place, pause.ask) },
});

export const fieldsOf = (value: unknown): Record<string, unknown> | null =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Record<string, unknown>) : null;

export const textOf = (value: unknown) => (typeof value === "string" && value.trim() ? value : undefined);

export const answerText = (answer: Answer) =>
  answer.outcome === "answered"
    ? [...Object.values(answer.answers ?? {}).flat(), answer.note ?? ""].join("\n").trim()
    : "";

/** A title that fits on a card. A longer text, and any data, go whole into the context. */
export function wording(text: string | undefined, data?: unknown): Pick<Ask, "title" | "context"> {
  const title = clip(text?.trim().split("\n")[0] ?? "The agent needs an answer", 200);
  const json = data === undefined || data === null ? undefined : JSON.stringify(data, null, 2);
  const parts = [text?.trim() === title ? undefined : text, json && `\`\`\`json\n${json}\n\`\`\``];
  return { title, context: parts.filter(Boolean).join("\n\n") || undefined };
}
