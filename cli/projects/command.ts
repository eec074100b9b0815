import { existsSync } from "node:fs";
import type { Command } from "commander";
import { changeThisHost } from "@/cli/machine/host";
import { placeOf } from "@/cli/saved-checks/store";
import { parseText } from "@/cli/terminal/options";
import { printMessage } from "@/cli/terminal/output";
import type { Host } from "@/lib/protocol/hosts";
import {
  type Connection,
  findConnection,
  findRepository,
  readConfig,
  readRepositories,
  repositoriesPath,
} from "@/lib/sdk/config";
import { LoopwatchError, messageOf } from "@/lib/sdk/errors";
import { mainRepositoryOf, realFolder } from "@/lib/sdk/repositories";
import { changeToken } from "./change-token";
import { rememberProject, sendOldSpool } from "./old-spool";

const BEGUN_STAY = "Conversations that have already begun stay in their project.";

export function registerProject(program: Command): void {
  const project = program.command("project").description("send a repository's runs to a project of its own");
  project
    .command("set")
    .description("send the repository that you are in, with all its worktrees, to the project of a token")
    .option("--token <token>", "an agent token of that project (default: LOOPWATCH_TOKEN)", parseText)
    .option("--url <url>", "its server, if that is not this machine's usual one", parseText)
    .action(set);
  project.command("list", { isDefault: true }).description("show where each repository's runs go").action(list);
  project
    .command("remove")
    .description("send a repository to this machine's usual project again")
    .argument("[folder]", "the repository, which may be gone (default: the one that you are in)")
    .action(remove);
}

/** `connect --here` in a linked worktree saves a token for that worktree alone. */
const savedWorktreesOf = (repository: string) =>
  Object.keys(readRepositories()).filter((folder) => mainRepositoryOf(folder) === repository);

function warnOfEnvironment(token?: string): void {
  const given = process.env.LOOPWATCH_TOKEN?.trim();
  if (given && given !== token)
    printMessage("LOOPWATCH_TOKEN is set here, and is used in place of every saved token wherever it is set.");
}

/** A token is checked before it is saved, since a wrong one would send the repository's work to the wrong people. */
async function hostFor(connection: Connection): Promise<Host> {
  try {
    const reply = await changeThisHost(connection);
    if (reply.kind === "reached") return reply.host;
    throw new LoopwatchError("unreachable", `${reply.why} Start the server, or give its address with --url.`);
  } catch (cause) {
    if (!(cause instanceof LoopwatchError)) throw cause;
    const advice = cause.status === 401 || cause.status === 403 ? " Make an agent token under Settings, Tokens." : "";
    throw new LoopwatchError(cause.code, `${cause.message}\nNothing was changed.${advice}`, { cause });
  }
}

/** Away is set for a machine as a whole, so a project that it joins starts with the setting that it had here. */
async function copyAway(from: Connection, to: Connection, joined: Host): Promise<void> {
  try {
    const reply = await changeThisHost(from);
    if (reply.kind !== "reached") return;
    const away = reply.host.awayBy === "switch" || undefined;
    const awayAfterMinutes = joined.awayAfterMinutes ?? reply.host.awayAfterMinutes ?? undefined;
    if (away || awayAfterMinutes) await changeThisHost(to, { away, awayAfterMinutes });
  } catch (error) {
    // The earlier token may be revoked, which is one reason to set another.
    if (!(error instanceof LoopwatchError)) throw error;
  }
}

async function set({ url, token = process.env.LOOPWATCH_TOKEN }: Partial<Connection>): Promise<void> {
  const repository = placeOf(".")?.repository;
  if (!repository) throw new LoopwatchError("usage", "Run this inside the git repository that is to have the project.");
  if (!token)
    throw new LoopwatchError("usage", "Give --token with an agent token of the project, from Settings, Tokens.");
  const connection = findConnection({ url, token }, repository);
  const [own, machine] = [readRepositories()[repository], readConfig()];
  const host = await hostFor(connection);
  rememberProject(connection, host.project);
  const earlier = own ?? machine ?? Object.values(readRepositories())[0];
  if (earlier) await copyAway(earlier, connection, host);
  for (const worktree of savedWorktreesOf(repository)) await changeToken(worktree, null);
  await changeToken(repository, { ...connection, standalone: true }, host.project);
  console.log(`${repository} and its worktrees report to the project ${host.project} at ${connection.url}.`);
  console.log(`The token is in ${repositoriesPath()}. ${BEGUN_STAY}`);
  if (own) await sendOldSpool(own, connection, host.project);
  if (!machine)
    printMessage("Other folders report nowhere until `loopwatch connect` is given a token for this machine.");
  warnOfEnvironment(connection.token);
}

async function describe(connection: Connection): Promise<string> {
  try {
    const reply = await changeThisHost(findConnection(connection));
    return reply.kind === "reached" ? `${reply.host.project} at ${connection.url}` : reply.why;
  } catch (error) {
    if (error instanceof LoopwatchError) return messageOf(error);
    throw error;
  }
}

async function list(): Promise<void> {
  const [machine, here] = [readConfig(), findRepository()?.folder];
  const repositories = Object.entries(readRepositories()).sort(([a], [b]) => a.localeCompare(b));
  const lines = repositories.map(async ([folder, connection]) => {
    const remark = folder === here ? " (you are here)" : existsSync(folder) ? "" : " (the folder is gone)";
    return `${folder}${remark}: ${await describe(connection)}`;
  });
  const rest = machine ? describe(machine) : "no project";
  for (const line of lines) console.log(await line);
  console.log(`${lines.length > 0 ? "Every other folder" : "Every folder"}: ${await rest}`);
  warnOfEnvironment();
}

async function remove(given: string | undefined): Promise<void> {
  const saved = readRepositories();
  const folder = realFolder(given ?? ".");
  // A mistyped name must not stand for the repository around it.
  const repository = folder in saved || !existsSync(folder) ? folder : (placeOf(folder)?.repository ?? folder);
  const folders = [...(repository in saved ? [repository] : []), ...savedWorktreesOf(repository)];
  if (folders.length === 0)
    throw new LoopwatchError("usage", `${repository} has no project of its own. See \`loopwatch project list\`.`);
  for (const one of folders) await changeToken(one, null);
  const next = findRepository(repository) ?? readConfig();
  console.log(
    `${repository} has no project of its own now. New runs there: ${next ? await describe(next) : "no project"}`,
  );
  console.log(BEGUN_STAY);
}
