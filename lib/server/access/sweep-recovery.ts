import fs from "node:fs";
import { links } from "@/db/schema/access";
import type { ServerContext } from "@/lib/server/context/context";
import { droppedRecoveryLinks } from "./recovery-drop";

export async function sweepRecoveryLinks(ctx: ServerContext): Promise<void> {
  for (const { hash, expiresAt, file } of droppedRecoveryLinks(ctx.config.dataFolder)) {
    await ctx.db.insert(links).values({ hash, expiresAt, purpose: "recover" }).onConflictDoNothing();
    fs.rmSync(file, { force: true });
  }
}
