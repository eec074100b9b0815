import { confirm } from "@/cli/terminal/confirm";
import { printMessage } from "@/cli/terminal/output";
import { LoopwatchError } from "@/lib/sdk/errors";
import type { PhoneStatus } from "@/lib/server/phone/messages";
import type { SavedAddress } from "@/lib/server/settings/public-url";
import { type Entry, freePort, isServing, portsServing } from "./serve-config";
import { Tailscale } from "./tailscale";

const WITHOUT_TAILSCALE = `A phone needs an HTTPS address for this machine. Tailscale gives one that only your own devices can reach.
Install it here and on the phone (https://tailscale.com/download), sign in on both, and run \`loopwatch phone\` again.
Or, if you have an address already: loopwatch phone https://loopwatch.example.com`;

const urlOf = (name: string, port: number) => new URL(`https://${name}:${port}`).origin;

/** Has Tailscale serve the server, and saves the address. Null, once it has said why, if nothing was changed. */
export async function serveThroughTailscale(
  { localUrl: target, saved }: PhoneStatus,
  agreed: boolean,
  save: (address: SavedAddress) => Promise<unknown>,
): Promise<string | null> {
  const tailscale = Tailscale.find();
  if (!tailscale) {
    console.error(WITHOUT_TAILSCALE);
    return null;
  }
  const name = tailscale.httpsName();
  const config = tailscale.serving();
  const earlier = saved?.added && isServing(config, saved.added) ? saved.added : null;
  const existing = portsServing(config, target).filter((each) => each.name === name);
  for (const { port } of existing.filter(({ open }) => open))
    printMessage(
      `Tailscale Funnel already opens this server to the internet, at ${urlOf(name, port)}. That is left as it is.`,
    );
  const ready = existing.find(({ open }) => !open);
  if (ready) {
    await save({ url: urlOf(name, ready.port), fromTailscale: true, added: earlier });
    return urlOf(name, ready.port);
  }

  // When the server has moved to another local port, its address stays, and with that the phones' sign-ins.
  const moved =
    earlier && portsServing(config, earlier.target).some(({ port, open }) => port === earlier.port && !open);
  const added = { port: moved ? earlier.port : freePort(config), target };
  const url = urlOf(name, added.port);
  if (added.port !== 443 && !moved)
    printMessage("Tailscale already uses port 443 of this machine, so this takes another.");
  const question = `Serve Loopwatch at ${url}? Devices in your tailnet can then reach its sign-in page; the internet cannot.`;
  if (!agreed && !(await confirm(question))) {
    printMessage("Nothing was changed. In a script, agree with --yes.");
    return null;
  }
  // The question may have stood for a long time.
  if (JSON.stringify(tailscale.serving()) !== JSON.stringify(config))
    throw new LoopwatchError("tailscale", "What Tailscale serves has changed meanwhile. Run this again.");
  tailscale.serve(added);
  if (!isServing(tailscale.serving(), added))
    throw new LoopwatchError(
      "tailscale",
      "Tailscale took the command, but does not serve Loopwatch. See `tailscale serve status`.",
    );
  try {
    await save({ url, fromTailscale: true, added });
  } catch (error) {
    // With no record of the entry, `--off` could not undo it.
    tailscale.stopServing(added);
    throw error;
  }
  return url;
}

/** Removes the entry that this command added, unless someone has put another in its place. */
export function stopServingThroughTailscale(added: Entry): void {
  const tailscale = Tailscale.find();
  if (!tailscale) {
    printMessage(`Tailscale was not found. Where it still runs: tailscale serve --https=${added.port} off`);
  } else if (isServing(tailscale.serving(), added)) {
    tailscale.stopServing(added);
    console.log("Tailscale no longer serves Loopwatch.");
  }
}
