import { eq } from "drizzle-orm";
import { sessions } from "@/db/schema/access";
import { isId } from "@/db/sql";
import type { Device } from "@/lib/protocol/devices";
import { endSessions } from "@/lib/server/access/sessions";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { CHANGED } from "@/lib/server/platform/bus";
import { listDevices } from "./list";

export async function signOutDevice(ctx: Context<Person>, id: string): Promise<Device | null> {
  if (!isId(id)) return null;
  return transact(ctx, "main", async (tx) => {
    const [device] = await listDevices(tx, eq(sessions.id, id));
    if (!device) return null;
    await endSessions(tx, eq(sessions.id, id));
    tx.announce(CHANGED);
    const detail = { name: device.name, person: device.person.name };
    recordAudit(tx, { action: "device.signed_out", actor: tx.caller, subject: id, detail });
    return device;
  });
}
