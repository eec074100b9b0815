import { CONNECTABLE } from "@/lib/harnesses/list";

/** One for each harness, in the list's order. All have a price, so that the demo shows what its runs cost. */
const MODELS = ["claude-opus-4-6", "gpt-5.3-codex", "claude-sonnet-4-5", "gemini-2.5-pro"];

/** The scenes are spread over the harnesses that can be connected, by their place in the list. */
export const harnessAt = (index: number) => ({
  harness: CONNECTABLE[index % CONNECTABLE.length]?.name,
  model: MODELS[index % MODELS.length],
});
