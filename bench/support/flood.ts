import { batchesOf } from "./events";
import { sendAll } from "./http";
import type { Rig } from "./rig";

/** Runs `work` while four senders send events as fast as the server takes them. */
export async function duringFlood<T>(rig: Rig, work: () => Promise<T>): Promise<T> {
  const batches = batchesOf("FLOOD", 40);
  let over = false;
  function* forEver() {
    for (let round = 0; ; round++) {
      for (const batch of batches) {
        if (over) return;
        yield batch.replaceAll("FLOOD", `flood-${round}`);
      }
    }
  }
  const working = work().finally(() => {
    over = true;
  });
  return (await Promise.all([working, sendAll(forEver(), rig.send)]))[0];
}
