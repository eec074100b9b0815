import { settings } from "@/db/schema/access";
import type { Tx } from "@/lib/server/context/context";

/** True only the first time. */
export async function markInstalled(tx: Tx): Promise<boolean> {
  const row = { key: "installedAt", value: tx.clock.date() };
  return (await tx.db.insert(settings).values(row).onConflictDoNothing().returning()).length > 0;
}
