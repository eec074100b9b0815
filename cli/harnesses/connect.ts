import { Memory } from "@/cli/hook/memory";
import { say } from "@/cli/output";
import type { HarnessName } from "@/lib/harnesses/hooks/adapter";
import { ADAPTERS } from "@/lib/harnesses/hooks/all";
import { type Connection, configPath, findConnection, writeConfig } from "@/lib/sdk/config";
import { LoopwatchError } from "@/lib/sdk/errors";
import { changeThisHost } from "./host";
import { changeSettings, readSettings, repositoryRoot, SETUPS } from "./settings-file";

type Flags = Partial<Connection> & { here?: boolean; gate?: boolean };

/** Remembers which files `connect` made, so that `disconnect` deletes those and no others. */
const filesMade = (file: string) => new Memory<{ created: true }>(file, "settings");

/** Hooks can be in place before there is a server, so trouble with the usual one is only a warning. */
async function checkUsualServer(): Promise<void> {
  try {
    const reply = await changeThisHost(findConnection());
    if (reply.kind === "unreachable") say(`${reply.why} Events wait on disk until it answers.`);
  } catch (error) {
    if (!(error instanceof LoopwatchError)) throw error;
    say(`${error.message} Nothing is reported until that is put right.`);
  }
}

async function useServer(given: Partial<Connection>): Promise<void> {
  const connection = findConnection(given);
  const reply = await changeThisHost(connection);
  writeConfig(connection);
  console.log(`Saved the server's address and the token in ${configPath()}.`);
  if (reply.kind === "unreachable") say(`${reply.why} Events wait on disk until it answers.`);
}

export async function connect(name: HarnessName, { here, gate: chosen, url, token }: Flags): Promise<void> {
  if (chosen && name !== "gemini")
    throw new LoopwatchError("usage", `--gate is only for gemini: ${name}'s own prompts become requests.`);
  const setup = SETUPS[name];
  const file = setup.file(here ? "here" : "user", repositoryRoot());
  // Whoever has the gate runs Gemini CLI without its own prompts, so connecting again must not drop it.
  const gate = chosen ?? readSettings(file, setup.inspect)?.gate ?? false;
  // Tried first, so that a file that cannot be used stops the command before anything has changed.
  const { added } = readSettings(file, (text) => setup.add(text, { gate })) ?? setup.add(null, { gate });
  await (url || token ? useServer({ url, token }) : checkUsualServer());
  const result = changeSettings(file, (text) => setup.add(text, { gate }).text);
  if (result === "created") filesMade(file).set("created", true);
  if (result === "unchanged") console.log(`${ADAPTERS[name].label} is already connected in ${file}. Nothing changed.`);
  else console.log(`${result === "created" ? "Created" : "Changed"} ${file}: added ${added}.`);
  if (here && result !== "unchanged")
    console.log("It names paths on this machine and holds no token. Keep it out of version control.");
  console.log(`${setup.next({ gate })} \`loopwatch doctor\` checks the connection.`);
}

export function disconnect(name: HarnessName, { here }: Flags): void {
  const setup = SETUPS[name];
  const repository = repositoryRoot();
  const file = setup.file(here ? "here" : "user", repository);
  const created = filesMade(file).get("created") ?? false;
  const result = changeSettings(file, (text) => text && setup.remove(text, created));
  filesMade(file).take("created");
  if (result === "unchanged") {
    console.log(
      `${ADAPTERS[name].label} is not connected in ${file}. Nothing changed.${here ? "" : " For one repository, add --here."}`,
    );
  } else
    console.log(
      result === "deleted"
        ? `Deleted ${file}, which held only Loopwatch's hooks.`
        : `Took Loopwatch's hooks out of ${file}.`,
    );
}
