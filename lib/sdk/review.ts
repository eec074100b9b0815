import type { Review } from "../protocol/reviews";
import type { Connection } from "./config";
import { POLL } from "./requests";
import { type RetryOptions, retry, sleep } from "./retry";
import { refusalError, send } from "./transport";

/**
 * Waits until a run's work is accepted or sent back, through restarts of the server. Null if the signal aborted first.
 * Send the run's events first: until the server knows that the run has ended again, it repeats the last review.
 */
export async function waitForReview(
  connection: Connection,
  run: string,
  options: RetryOptions = {},
): Promise<Review | null> {
  const { signal } = options;
  const path = `/api/v1/review?${new URLSearchParams({ run, wait: String(POLL.seconds) })}`;
  const attempt = () =>
    send<Review>(connection, { method: "GET", path, expect: "status", timeoutMs: POLL.timeoutMs, signal });
  for (;;) {
    const began = Date.now();
    const reply = await retry(attempt, options);
    if (reply.kind === "refused") throw refusalError(connection, reply);
    if (reply.kind !== "ok") return null;
    if (reply.body.status === "accepted" || reply.body.status === "sent_back") return reply.body;
    // A server that is shutting down answers at once.
    await sleep(Math.min(500, began + 500 - Date.now()), signal);
  }
}
