import { FileStore } from "@/cli/hook/state/file-store";
import { changeToken } from "@/cli/projects/change-token";
import { addCommand, suggestedCheckFor } from "@/cli/saved-checks/suggest";
import { printMessage } from "@/cli/terminal/output";
import { CONNECTABLE, findConnectable } from "@/lib/harnesses/list";
import { loadSetup } from "@/lib/harnesses/load-setup";
import { type Connection, findRepository } from "@/lib/sdk/config";
import { LoopwatchError } from "@/lib/sdk/errors";
import { realFolder } from "@/lib/sdk/repositories";
import { setUpServer } from "./server";
import { changeSettings, readSettings, repositoryRoot } from "./settings-file";

type Flags = Partial<Connection> & { here?: boolean; gate?: boolean };

export const GATED = CONNECTABLE.filter(({ gateHelp }) => gateHelp);

export const GATE_WOULD_BE_OPEN = "Without its hook the gate holds nothing, so commands could run unasked.";

async function loadHarness(name: string) {
  const harness = findConnectable(name);
  if (!harness) throw new LoopwatchError("usage", `${name} is not a harness that can be connected.`);
  return { ...harness, setup: await loadSetup(harness) };
}

/** Remembers which files `connect` made, so that `disconnect` deletes those and no others. */
const filesMade = (file: string) => new FileStore<{ created: true }>(file, "settings");

export async function connect(name: string, { here, gate: chosen, url, token }: Flags): Promise<void> {
  const { label, gateHelp, setup } = await loadHarness(name);
  if (chosen && !gateHelp) {
    const gated = GATED.map((harness) => harness.name).join(", ");
    throw new LoopwatchError("usage", `--gate is only for ${gated}: ${name}'s own prompts become requests.`);
  }
  const unsupported = setup.unsupported?.();
  if (unsupported) throw new LoopwatchError("usage", `${label} cannot be connected. ${unsupported}`);
  const repository = repositoryRoot();
  const file = setup.file(here ? "here" : "user", repository);
  // Whoever has the gate runs the harness without its own prompts, so connecting again must not drop it.
  const gate = chosen ?? readSettings(file, setup.inspect)?.gate ?? false;
  // Tried first, so that a file that cannot be used stops the command before anything has changed.
  const { added } = readSettings(file, (text) => setup.add(text, { gate })) ?? setup.add(null, { gate });
  const obstacles = setup.obstacles?.(process.cwd()) ?? [];
  const fatal = obstacles.filter(({ isCertain }) => gate && isCertain).map(({ text }) => text);
  if (fatal.length > 0)
    throw new LoopwatchError("bad_settings", `${fatal.join("\n")}\n${GATE_WOULD_BE_OPEN} Nothing was changed.`);
  const target = { harness: name, repository: here ? realFolder(repository) : null };
  await setUpServer({ url, token }, target);
  const result = changeSettings(file, (text) => setup.add(text, { gate }).text);
  if (result === "created") filesMade(file).set("created", true);
  if (result === "unchanged") console.log(`${label} is already connected in ${file}. Nothing changed.`);
  else console.log(`${result === "created" ? "Created" : "Changed"} ${file}: added ${added}.`);
  if (here && result !== "unchanged")
    console.log("It names paths on this machine and holds no token. Keep it out of version control.");
  console.log(`${setup.next({ gate })} \`loopwatch doctor\` checks the connection.`);
  for (const { text } of obstacles) printMessage(text);
  const suggested = suggestedCheckFor(repository);
  if (suggested) console.log(`To have agents' work in this repository checked, run: ${addCommand(suggested)}`);
}

/** Forgets a repository's token from `connect --here` once no harness is connected there. */
async function forgetIfUnused(repository: string): Promise<void> {
  const own = findRepository(repository);
  if (own?.folder !== realFolder(repository) || own.standalone) return;
  for (const harness of CONNECTABLE) {
    const setup = await loadSetup(harness);
    if (readSettings(setup.file("here", repository), setup.inspect)) return;
  }
  await changeToken(own.folder, null);
  console.log("Forgot this repository's own token. Commands and user-wide hooks here use the machine's.");
}

export async function disconnect(name: string, { here }: Flags): Promise<void> {
  const { label, setup } = await loadHarness(name);
  const repository = repositoryRoot();
  const file = setup.file(here ? "here" : "user", repository);
  const created = filesMade(file).get("created") ?? false;
  const result = changeSettings(file, (text) => text && setup.remove(text, created));
  filesMade(file).remove("created");
  if (result === "unchanged") {
    console.log(
      `${label} is not connected in ${file}. Nothing changed.${here ? "" : " For one repository, add --here."}`,
    );
  } else
    console.log(
      result === "deleted"
        ? `Deleted ${file}, which held only Loopwatch's hooks.`
        : `Took Loopwatch's hooks out of ${file}.`,
    );
  if (here) await forgetIfUnused(repository);
}
