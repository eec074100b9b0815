// Each project keeps its own Away for a machine, and whoever types at one of its terminals is at all of them.
import { otherConnections } from "@/lib/sdk/config";
import { changeThisHost } from "../machine/host";
import { startInBackground } from "./background";
import { type Hook, recordFault } from "./hook";

/** The other projects are told in the background, since their servers must not hold up this prompt. */
export async function reportTyping(hook: Hook): Promise<void> {
  try {
    if (otherConnections(hook.client.connection).length > 0) startInBackground(hook, "--typed");
  } catch (error) {
    recordFault(error);
  }
  await hook.client.reportTyping();
}

export async function reportTypingToOthers({ client }: Hook): Promise<null> {
  const others = otherConnections(client.connection);
  await Promise.all(others.map(({ connection }) => changeThisHost(connection, { typed: true }).catch(recordFault)));
  return null;
}
