import type { Standing } from "@/lib/protocol/hosts";
import type { Review } from "@/lib/protocol/reviews";
import { sleep } from "@/lib/sdk/retry";
import { waitForReview } from "@/lib/sdk/review";
import { type Hook, isUnattended, ownsItsWork, waitsForReview } from "./hook";
import { type Reply, waitForSteer } from "./reply";
import { awayTurnedOff, sendWithdrawals } from "./requests";
import * as on from "./state/machine";
import { type GaveUp, gaveUp, type Waiter } from "./waiting";

const isAccepted = ({ state }: Hook, review: Review | undefined) =>
  review?.status === "accepted" && review.tree === (state.files.get("snapshot")?.tree ?? null);

/** Whether the turn ends with work that nobody has accepted. An agent that waits for a resource has not ended its work. */
export function needsReview(hook: Hook, status: Standing | null): boolean {
  const { files } = hook.state;
  const reason = files.get("reason")?.reason;
  if (!ownsItsWork(hook) || reason === "resource_down" || reason === "rate_limited") return false;
  const review = status?.run?.review;
  if (isAccepted(hook, review)) return false;
  return files.get("snapshot")?.hasChanges || review?.status === "sent_back" || waitsForReview(hook);
}

/** Ends a wait when the latest snapshot is accepted. */
export const accepted =
  (hook: Hook): Waiter<GaveUp> =>
  async (signal) => {
    const { connection, run } = hook.client;
    // A review that was sent back, or is of another tree, makes every poll return at once.
    for (; !signal.aborted; await sleep(1000, signal)) {
      const review = await waitForReview(connection, run, { signal }).catch(() => null);
      if (!review) return null;
      if (isAccepted(hook, review)) return gaveUp("The work was accepted.");
    }
    return null;
  };

/** Whether Send back could not reach the agent once its turn had ended. */
export const mustHoldForReview = (hook: Hook) =>
  hook.harness.headless ? waitsForReview(hook) : hook.adapter.wake === "never";

/** Holds the turn until the work is sent back, which gives the reply, or accepted, or someone is at the terminal again. */
export async function holdForReview(hook: Hook): Promise<Reply | null> {
  hook.state.apply(on.turnHeldForReview);
  await sendWithdrawals(hook);
  await hook.client.flush();
  return waitForSteer(hook, [accepted(hook), ...(isUnattended(hook) ? [] : [awayTurnedOff(hook)])]);
}
