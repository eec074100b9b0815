import type { Host, OwnHostChange } from "@/lib/protocol/hosts";
import type { Connection } from "@/lib/sdk/config";
import { refusalError, send } from "@/lib/sdk/transport";
import { machineName } from "./name";

export type Reached = { kind: "reached"; host: Host } | { kind: "unreachable"; why: string };

/** Registers this machine with the server, and changes its Away. Throws if the server refuses the token. */
export async function changeThisHost(
  connection: Connection,
  change: Omit<OwnHostChange, "name"> = {},
): Promise<Reached> {
  const body = JSON.stringify({ name: machineName(), ...change });
  const reply = await send<Host>(connection, {
    method: "POST",
    path: "/api/v1/host",
    body,
    expect: "away",
    timeoutMs: 10_000,
  });
  if (reply.kind === "refused") throw refusalError(connection, reply);
  return reply.kind === "ok"
    ? { kind: "reached", host: reply.body }
    : { kind: "unreachable", why: `Cannot reach ${connection.url} (${reply.reason}).` };
}
