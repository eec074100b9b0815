/** `ask` is the colour of waiting for a person. `good` is kept for what was checked or confirmed. */
export type Tone = "good" | "bad" | "warn" | "ask" | "muted";

export const TEXT: Record<Tone, string> = {
  good: "text-good",
  bad: "text-bad",
  warn: "text-warn",
  ask: "text-ask",
  muted: "text-muted",
};

export const SOFT: Record<Tone, string> = {
  good: "bg-good-soft",
  bad: "bg-bad-soft",
  warn: "bg-warn-soft",
  ask: "bg-ask-soft",
  muted: "bg-well",
};
