import { eq, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { LOCKS } from "@/db/sql";
import { type Tx, transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import { storeToken } from "@/lib/access/tokens";
import { Refusal } from "@/lib/http/problem";
import { lockRunsByKey } from "@/lib/runs/log/lock";
import { queueDirective } from "@/lib/runs/log/queue-directive";
import { paused } from "./script/scenes/paused";

const NAME = "demo";

async function remove(tx: Tx): Promise<boolean> {
  await tx.execute(sql`select pg_advisory_xact_lock(${LOCKS.install})`);
  tx.announce(CHANGED);
  return (await tx.delete(projects).where(eq(projects.demo, true)).returning()).length > 0;
}

export const removeDemo = () => transact("main", remove);

/** Makes the demo project anew. */
export function resetDemo(): Promise<{ project: string; token: string }> {
  return transact("main", async (tx) => {
    await remove(tx);
    const [project] = await tx.insert(projects).values({ name: NAME, demo: true }).onConflictDoNothing().returning();
    if (!project)
      throw new Refusal(409, "name_taken", `One of your own projects is called ${NAME}, so the demo has no room.`);
    for (const run of await lockRunsByKey(tx, project.id, [paused.key])) {
      await queueDirective(tx, run, { kind: "pause" }, "The demo");
    }
    return { project: NAME, token: (await storeToken(tx, { projectId: project.id }, "Demo")).token };
  });
}
