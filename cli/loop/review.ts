import { printMessage } from "@/cli/terminal/output";
import type { Controls, Run } from "@/lib/sdk";
import { sleep, withTimeout } from "@/lib/sdk/retry";

type Waiting = { run: Run; controls: Controls; askTimeout: number | undefined; signal: AbortSignal };

/** `go_on`: there is a message for the next attempt. `unanswered` also covers a signal that aborted. */
export type ReviewStep = { kind: "accepted"; by: string } | { kind: "go_on" } | { kind: "unanswered" };

export async function awaitReview(
  { run, controls, askTimeout, signal }: Waiting,
  summary: string,
): Promise<ReviewStep> {
  if (controls.steered) return { kind: "go_on" };
  run.report({ type: "run.idle", reason: "no_work", message: summary, review: true });
  printMessage(`${summary} Waiting for a review${run.url ? `: ${run.url}` : "."}`);
  return controls.resting(() =>
    withTimeout((askTimeout ?? Infinity) * 1000, signal, async (limit) => {
      const reviewed = async (): Promise<ReviewStep> => {
        const review = await run.review({ signal: limit });
        if (review?.status === "accepted") return { kind: "accepted", by: review.by ?? "a person" };
        // What was sent back comes as a steer, which ends the race below.
        if (review) await sleep(Infinity, limit);
        return { kind: "unanswered" };
      };
      return Promise.race([reviewed(), controls.untilSteered().then((): ReviewStep => ({ kind: "go_on" }))]);
    }),
  );
}
