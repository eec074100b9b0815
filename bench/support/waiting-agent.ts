import { randomUUID } from "node:crypto";
import type { Rig } from "./rig";

/** An agent that has asked, and waits. */
export async function waitingAgent({ agent, owner }: Rig, title = "Push?") {
  const { id } = await agent("requests", { run: randomUUID(), kind: "approval", title });
  async function wait(): Promise<{ stampedAt: number; hadAt: number }> {
    const { decision } = await agent(`requests/${id}?wait=55`);
    return decision ? { stampedAt: Date.parse(decision.at), hadAt: Date.now() } : wait();
  }
  const answered = wait();
  // Those that are never decided fail when the server stops.
  answered.catch(() => {});
  return async function decide() {
    const tappedAt = Date.now();
    const [{ stampedAt, hadAt }] = await Promise.all([
      answered,
      owner(`requests/${id}/decision`, { outcome: "approved" }),
    ]);
    // The stamp is made inside the transaction, so this is a little more than the time since the commit.
    return { sinceCommit: hadAt - stampedAt, sinceTap: hadAt - tappedAt };
  };
}
