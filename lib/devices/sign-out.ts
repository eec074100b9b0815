import { eq } from "drizzle-orm";
import { sessions } from "@/db/schema/access";
import { isId } from "@/db/sql";
import { transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import type { Person } from "@/lib/access/caller";
import { endSessions } from "@/lib/access/sessions";
import { recordAudit } from "@/lib/audit/record";
import type { Device } from "@/lib/protocol/devices";
import { listDevices } from "./list";

export async function signOutDevice(me: Person, id: string): Promise<Device | null> {
  if (!isId(id)) return null;
  return transact("main", async (tx) => {
    const [device] = await listDevices(me, tx, eq(sessions.id, id));
    if (!device) return null;
    await endSessions(tx, eq(sessions.id, id));
    tx.announce(CHANGED);
    const detail = { name: device.name, person: device.person.name };
    await recordAudit(tx, { action: "device.signed_out", actor: me, subject: id, detail });
    return device;
  });
}
