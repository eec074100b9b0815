// The server and token that `connect` uses.
import { changeThisHost, type Reached } from "@/cli/machine/host";
import { changeToken } from "@/cli/projects/change-token";
import { rememberProject, sendOldSpool } from "@/cli/projects/old-spool";
import { printMessage } from "@/cli/terminal/output";
import {
  type Connection,
  configPath,
  findConnection,
  findRepository,
  readConfig,
  readRepositories,
  repositoriesPath,
  writeConfig,
} from "@/lib/sdk/config";
import { LoopwatchError } from "@/lib/sdk/errors";

/** `repository` is null for the user's own settings. */
type Target = { harness: string; repository: string | null };

const tokenFromEnvironment = () => process.env.LOOPWATCH_TOKEN?.trim();

/** Throws if the server refuses. Hooks can be in place before there is a server, so one out of reach is only a warning. */
async function register(connection: Connection, { harness, repository }: Target): Promise<Reached> {
  try {
    const reply = await changeThisHost(connection);
    if (reply.kind === "unreachable") printMessage(`${reply.why} Events wait on disk until it answers.`);
    else rememberProject(connection, reply.host.project);
    return reply;
  } catch (cause) {
    if (!(cause instanceof LoopwatchError) || (cause.status !== 401 && cause.status !== 403)) throw cause;
    const next =
      connection.token === tokenFromEnvironment()
        ? "set LOOPWATCH_TOKEN to it"
        : `run \`loopwatch connect ${harness}${repository ? " --here" : ""} --token TOKEN\``;
    const advice = `Nothing was connected. The token may have been revoked, or its project deleted. Make an agent token under Settings, Tokens, and ${next}.`;
    throw new LoopwatchError(cause.code, `${cause.message}\n${advice}`, { status: cause.status, cause });
  }
}

/** What hooks there use when the environment has no token. Null too if the file is damaged, since saving replaces it. */
function savedConnection({ repository }: Target): Connection | null {
  try {
    const saved = (repository && findRepository(repository)) || readConfig();
    return saved && findConnection(saved);
  } catch (error) {
    if (error instanceof LoopwatchError) return null;
    throw error;
  }
}

/** Saves a server or token that was given, and otherwise checks the saved one. */
export async function setUpServer(given: Partial<Connection>, target: Target): Promise<void> {
  const isUnsaved = tokenFromEnvironment() && tokenFromEnvironment() !== savedConnection(target)?.token;
  if (given.url || given.token || (isUnsaved && target.repository)) return saveServer(given, target);
  await checkSavedServer(target);
  if (isUnsaved)
    printMessage("LOOPWATCH_TOKEN was not saved, so hooks use it only where it is set. To save it, add --token TOKEN.");
}

async function checkSavedServer(target: Target): Promise<void> {
  let connection: Connection;
  try {
    connection = findConnection({}, target.repository);
  } catch (error) {
    if (!(error instanceof LoopwatchError)) throw error;
    return printMessage(`${error.message} Nothing is reported until that is put right.`);
  }
  await register(connection, target);
}

async function saveServer(given: Partial<Connection>, target: Target): Promise<void> {
  const { repository } = target;
  const connection = findConnection(given, repository);
  const reply = await register(connection, target);
  const old = savedConnection(target);
  if (repository) {
    const isFirst = !readConfig();
    const standalone = readRepositories()[repository]?.standalone;
    await changeToken(
      repository,
      { ...connection, standalone },
      reply.kind === "reached" ? reply.host.project : undefined,
    );
    const project = reply.kind === "reached" ? ` It reports to the project ${reply.host.project}.` : "";
    console.log(`Saved the server's address and the token for ${repository} in ${repositoriesPath()}.${project}`);
    if (isFirst) {
      writeConfig(connection);
      console.log(`This machine had no token, so other folders use it too, from ${configPath()}.`);
    }
  } else {
    const own = findRepository();
    writeConfig(connection);
    console.log(`Saved the server's address and the token in ${configPath()}.`);
    if (own) printMessage(`${own.folder} keeps its own token. To change that one, use \`loopwatch project set\`.`);
  }
  if (old) await sendOldSpool(old, connection, reply.kind === "reached" ? reply.host.project : undefined);
  if (tokenFromEnvironment() && tokenFromEnvironment() !== connection.token)
    printMessage("LOOPWATCH_TOKEN is set here, and is used in place of the saved token wherever it is set.");
}
