import { createHash } from "node:crypto";
import { clip } from "../../text/format";
import { maskSecrets } from "../../text/secrets";
import { isObject } from "../../values/json";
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

/** Keys the request by where the framework paused, and by its content, since frameworks give different actions one id. */
export const withRequestKey = (pause: Pause, ...place: unknown[]): Pause => ({
  ...pause,
  ask: { ...pause.ask, key: digest(place, pause.ask) },
});

export const fieldsOf = (value: unknown) => (isObject(value) ? value : null);

export const textOf = (value: unknown) => (typeof value === "string" && value.trim() ? value : undefined);

export const answerText = (answer: Answer) =>
  answer.outcome === "answered"
    ? [...Object.values(answer.answers ?? {}).flat(), answer.note ?? ""].join("\n").trim()
    : "";

/** A title that fits on a card. A longer text, and any data, go whole into the context. */
export function titleAndContext(text: string | undefined, data?: unknown): Pick<Ask, "title" | "context"> {
  const title = clip(maskSecrets(text?.trim().split("\n")[0] ?? "The agent needs an answer"), 200);
  const json = data === undefined || data === null ? undefined : JSON.stringify(data, null, 2);
  const parts = [text?.trim() === title ? undefined : text, json && `\`\`\`json\n${json}\n\`\`\``];
  return { title, context: parts.filter(Boolean).join("\n\n") || undefined };
}
