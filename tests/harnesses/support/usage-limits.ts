/** An HTTP 429, with the headers and the body that a provider gives it. */
export type Refusal = { status: number; headers?: Record<string, string>; body?: object };

/** A Claude subscription's five-hour window. `resetsAt` is in seconds, as on the wire. */
export const anthropicLimit = (resetsAt: number): Refusal => ({
  status: 429,
  headers: {
    "anthropic-ratelimit-unified-status": "rejected",
    "anthropic-ratelimit-unified-representative-claim": "five_hour",
    "anthropic-ratelimit-unified-reset": String(resetsAt),
    "anthropic-ratelimit-unified-5h-status": "rejected",
    "anthropic-ratelimit-unified-5h-utilization": "1.0",
    "anthropic-ratelimit-unified-5h-reset": String(resetsAt),
  },
  body: {
    type: "error",
    error: { type: "rate_limit_error", message: "This request would exceed your account's rate limit." },
  },
});

/** A ChatGPT plan's. */
export const openAiLimit = (resetsAt: number): Refusal => ({
  status: 429,
  headers: {
    "x-codex-primary-used-percent": "100",
    "x-codex-primary-window-minutes": "300",
    "x-codex-primary-reset-at": String(resetsAt),
  },
  body: {
    error: {
      type: "usage_limit_reached",
      message: "The usage limit has been reached",
      plan_type: "plus",
      resets_at: resetsAt,
    },
  },
});
