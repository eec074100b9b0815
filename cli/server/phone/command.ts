import { type Command, InvalidArgumentError, Option } from "commander";
import { dataOption, readPublicUrl } from "@/cli/server/options";
import { EXIT, printMessage } from "@/cli/terminal/output";
import { reachOf } from "@/lib/present/reach";
import { drawQr } from "@/lib/present/terminal-qr";
import { PAIRING_MINUTES } from "@/lib/protocol/devices";
import { LoopwatchError } from "@/lib/sdk/errors";
import type { PhoneStatus } from "@/lib/server/phone/messages";
import type { SavedAddress } from "@/lib/server/settings/public-url";
import { askServer } from "./ask-server";
import { serveThroughTailscale, stopServingThroughTailscale } from "./through-tailscale";

interface Options {
  data: string;
  email?: string;
  yes?: boolean;
  off?: boolean;
}

export function registerPhone(program: Command): void {
  program
    .command("phone")
    .description("give the running server an address that a phone can reach, and print a QR code that pairs one")
    .argument("[address]", "an address that already leads to the server (default: through Tailscale)", readAddress)
    .option("--email <address>", "whom the phone is signed in as (default: the only owner)")
    .option("-y, --yes", "do not ask before Tailscale serves it")
    .addOption(new Option("--off", "undo it: stop serving, and forget the address").conflicts(["email"]))
    .addOption(dataOption())
    .action(phone);
}

function readAddress(text: string): string {
  const url = readPublicUrl(text);
  if (url && reachOf(url) !== "machine") return url;
  throw new InvalidArgumentError("It must be one that a phone can open, such as https://loopwatch.example.com.");
}

/** Null while there is no account. */
function choosePerson({ people }: PhoneStatus, given: string | undefined): string | null {
  if (people.length === 0) return null;
  const [only, second] = people.filter(({ email, role }) =>
    given ? email === given.trim().toLowerCase() : role === "owner",
  );
  if (only && !second) return only.email;
  const why = given ? `Nobody here has the address ${given}.` : "There are several owners.";
  throw new LoopwatchError("usage", `${why} Give --email with one of: ${people.map(({ email }) => email).join(", ")}`);
}

/** Null, once it has said why, if there is none. */
async function settleAddress(status: PhoneStatus, given: string | undefined, { data, yes = false }: Options) {
  const { fixedUrl, saved } = status;
  if (fixedUrl) {
    if (reachOf(fixedUrl) !== "machine" && (given ?? fixedUrl) === fixedUrl) return fixedUrl;
    throw new LoopwatchError(
      "usage",
      `The server was started with the public address ${fixedUrl}, which wins over a saved one. Start it without --public-url and LOOPWATCH_PUBLIC_URL, then run this again.`,
    );
  }
  const save = (address: SavedAddress) => askServer(data, { kind: "save", address });
  if (given) {
    await save({ url: given, fromTailscale: false, added: saved?.added ?? null });
    return given;
  }
  return saved && !saved.fromTailscale ? saved.url : serveThroughTailscale(status, yes, save);
}

async function printPairing(data: string, address: string, email: string | null): Promise<void> {
  const { url, code } = await askServer(data, { kind: "pair", email });
  const tailnet = reachOf(address) === "tailnet";
  const lines = [
    `Loopwatch is at ${address}`,
    `\nScan this with the phone's camera${tailnet ? ", with Tailscale switched on there" : ""}:\n`,
    drawQr(url, process.stdout.isTTY),
    `\n  ${url}\n`,
    code
      ? `It signs in as ${email}, once, within ${PAIRING_MINUTES} minutes. If the Home Screen app asks for a pairing code: ${code}`
      : "It sets up the owner's account, and works once.",
    tailnet && "The first visit can take a minute, while Tailscale gets a certificate.",
    address.startsWith("http:") && "This address has no HTTPS, so everything but push will work.",
  ];
  console.log(lines.filter(Boolean).join("\n"));
}

async function undo({ saved, fixedUrl }: PhoneStatus, data: string): Promise<void> {
  if (saved?.added) stopServingThroughTailscale(saved.added);
  else if (saved?.fromTailscale) printMessage("Tailscale served Loopwatch before this command did, and still does.");
  if (saved) await askServer(data, { kind: "save", address: null });
  console.log(saved ? `Forgot ${saved.url}. Sign phones out under Settings → Devices.` : "No address was saved.");
  if (fixedUrl) printMessage(`The server was started with the public address ${fixedUrl}, which stays.`);
}

async function phone(given: string | undefined, options: Options): Promise<void> {
  if (given && options.off) throw new LoopwatchError("usage", "--off takes no address.");
  const status = await askServer(options.data, { kind: "status" });
  if (options.off) return undo(status, options.data);
  const email = choosePerson(status, options.email);
  const address = await settleAddress(status, given, options);
  if (!address) {
    process.exitCode = EXIT.failed;
    return;
  }
  await printPairing(options.data, address, email);
  if (!status.fixedUrl) console.log("To undo: loopwatch phone --off");
}
