import fs from "node:fs";
import { db } from "@/db/database";
import { links } from "@/db/schema/access";
import { serverConfig } from "@/lib/server/config";
import { droppedRecoveryLinks } from "./recovery-drop";

export async function sweepRecoveryLinks(): Promise<void> {
  for (const { hash, expiresAt, file } of droppedRecoveryLinks(serverConfig().dataFolder)) {
    await db().insert(links).values({ hash, expiresAt, purpose: "recover" }).onConflictDoNothing();
    fs.rmSync(file, { force: true });
  }
}
