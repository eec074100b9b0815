import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { DOCTOR_PAYLOAD } from "@/cli/hook/doctor";
import { faultFiles, processFiles } from "@/cli/hook/state/files";
import { variableDigests } from "@/cli/hook/variable-digests";
import { EXIT } from "@/cli/terminal/output";
import { CONNECTABLE } from "@/lib/harnesses/list";
import { loadSetup } from "@/lib/harnesses/load-setup";
import type { ConnectableHarness } from "@/lib/harnesses/shared/manifest";
import type { Setup } from "@/lib/harnesses/shared/setup/installation";
import { type Connection, findConnection, findRepository, otherConnections } from "@/lib/sdk/config";
import { deliver } from "@/lib/sdk/deliver";
import { LoopwatchError } from "@/lib/sdk/errors";
import { Spool, spoolFolder } from "@/lib/sdk/spool";
import { inPowerShell } from "@/lib/system/programs";
import { formatDuration, plural } from "@/lib/text/format";
import { parseObject } from "@/lib/values/json";
import { changeThisHost } from "../machine/host";
import { isAlive } from "../machine/is-alive";
import { GATE_WOULD_BE_OPEN } from "./connect";
import { readSettings, repositoryRoot } from "./settings-file";

type Line = { level: "ok" | "note" | "problem"; text: string };
const line =
  (level: Line["level"]) =>
  (text: string): Line => ({ level, text });
const [ok, note, problem] = [line("ok"), line("note"), line("problem")];

async function orProblem(check: () => Promise<Line[]>): Promise<Line[]> {
  try {
    return await check();
  } catch (error) {
    if (error instanceof LoopwatchError) return [problem(error.message)];
    throw error;
  }
}

async function checkServer(): Promise<Line[]> {
  const connection = findConnection();
  const reply = await changeThisHost(connection);
  if (reply.kind === "unreachable")
    return [problem(`${reply.why} Start the server, or give its address with \`connect --url\`.`)];
  const { project, name, away } = reply.host;
  const own = findRepository();
  const token = own?.token === connection.token ? `the token of ${own.folder}` : "this token";
  const overruled = own && own.token !== connection.token;
  return [
    ok(`${connection.url} takes ${token} for the project ${project}. ${name} is ${away ? "away" : "at the desk"}.`),
    ...(overruled ? [note(`LOOPWATCH_URL or LOOPWATCH_TOKEN is set, and overrules the token of ${own.folder}.`)] : []),
  ];
}

async function checkSpool(connection: Connection, reachable: boolean): Promise<Line[]> {
  const spool = new Spool(spoolFolder(connection));
  const count = () => spool.list().reduce((sum, name) => sum + (spool.read(name)?.length ?? 0), 0);
  const waited = count();
  if (reachable) await deliver(connection, spool);
  const left = count();
  const rejected = existsSync(spool.rejectedFile ?? "")
    ? [note(`Events that the server refused are in ${spool.rejectedFile}.`)]
    : [];
  if (left > 0)
    return [
      problem(
        `The spool is piling up: ${plural(left, "event")} in ${spool.folder}, to be sent once the server takes them.`,
      ),
      ...rejected,
    ];
  return [
    ok(waited > 0 ? `Sent ${plural(waited, "event")} that had been waiting in the spool.` : "The spool is empty."),
    ...rejected,
  ];
}

/** A revoked token or a full spool would otherwise show only to someone who runs this in that repository. */
async function checkOtherProjects(): Promise<Line[]> {
  const checks = otherConnections(findConnection()).map(async ({ owner, connection }) => {
    const lines = await orProblem(async () => {
      const reply = await changeThisHost(connection);
      if (reply.kind === "unreachable") return [problem(reply.why), ...(await checkSpool(connection, false))];
      const spool = await checkSpool(connection, true);
      return [ok(`${connection.url} takes it for the project ${reply.host.project}.`), ...spool];
    });
    return lines
      .filter(({ level }, index) => index === 0 || level !== "ok")
      .map(({ level, text }) => ({ level, text: `The token of ${owner}: ${text}` }));
  });
  return (await Promise.all(checks)).flat();
}

/** Runs the very command that the harness runs. Null if it got through to the server. */
function tryHook(command: string): string | null {
  const [shell = "", ...args] = process.platform === "win32" ? inPowerShell(command) : ["/bin/sh", "-c", command];
  const { stdout, stderr, error } = spawnSync(shell, args, {
    input: DOCTOR_PAYLOAD,
    encoding: "utf8",
    timeout: 30_000,
  });
  if (parseObject(stdout ?? "")?.reached) return null;
  const said = (stderr ?? "").split("\n").find((one) => /Error|loopwatch: |not found|not recognized|No such/.test(one));
  return `The hook failed: ${said?.replace(/^loopwatch: /, "").trim() ?? error?.message ?? "it gave no answer"}`;
}

/** Whether an agent that is started in this terminal would have its hooks run with another terminal's variables. */
function checkDaemon(label: string, { daemon }: Setup): Line[] {
  const pid = daemon?.pid();
  if (!daemon || !pid || !isAlive(pid)) return [];
  const [own, theirs] = [variableDigests(), processFiles(pid).get("variables")];
  const shared = `${label} runs the hooks of every terminal with the environment of the first`;
  const names = Object.keys({ ...own, ...theirs }).filter(
    (name) => name.startsWith("LOOPWATCH_") && own[name] !== theirs?.[name],
  );
  if (names.length === 0) return [];
  return theirs
    ? [problem(`${shared}, which differs from this one in ${names.join(", ")}. ${daemon.advice}`)]
    : [note(`${shared}, which may lack ${names.join(", ")}. ${daemon.advice}`)];
}

async function checkHarness(harness: ConnectableHarness, reachable: boolean): Promise<Line[]> {
  const { name, label } = harness;
  const [setup, repository] = [await loadSetup(harness), repositoryRoot()];
  const files = new Set([setup.file("user", repository), setup.file("here", repository)]);
  const connected = [...files].flatMap((file) => {
    const installed = readSettings(file, setup.inspect);
    return installed ? { file, ...installed } : [];
  });
  const lines: Line[] = [];
  const obstacles = connected.length > 0 ? (setup.obstacles?.(process.cwd()) ?? []) : [];
  for (const { file, command, problems, gate = false } of connected) {
    const failed = reachable ? tryHook(command) : null;
    const again = `loopwatch connect ${name}${file === setup.file("user", repository) ? "" : " --here"}`;
    const all = [
      ...[...problems, ...(failed ? [failed] : [])].map((one) => `${one} \`${again}\` writes the hooks afresh.`),
      ...((await setup.diagnose?.(repository)) ?? []),
      ...obstacles
        .filter(({ isCertain }) => isCertain)
        .map(({ text }) => (gate ? `${text} ${GATE_WOULD_BE_OPEN}` : text)),
    ];
    lines.push(...all.map((one) => problem(`${label}, in ${file}: ${one}`)));
    if (all.length === 0)
      lines.push(ok(`${label} is connected in ${file}${reachable ? ", and its hook reaches the server" : ""}.`));
    if (all.length === 0 && readSettings(file, (text) => setup.add(text, { gate }).text !== text))
      lines.push(
        note(`Those hooks are from another version of Loopwatch or Node, or were edited. \`${again}\` updates them.`),
      );
  }
  lines.push(...obstacles.filter(({ isCertain }) => !isCertain).map(({ text }) => note(text)));
  if (connected.length > 0) lines.push(...checkDaemon(label, setup));
  if (connected.length > 1 && setup.connectedTwice) lines.push(problem(setup.connectedTwice));
  return lines;
}

function lastFault(): Line[] {
  const fault = faultFiles().get("fault");
  const age = Date.now() - (fault?.at ?? 0);
  return fault && age < 86_400_000 ? [note(`The hook last failed ${formatDuration(age)} ago: ${fault.message}`)] : [];
}

export async function doctor(): Promise<void> {
  const fault = lastFault();
  const server = await orProblem(checkServer);
  const reachable = server.every(({ level }) => level === "ok");
  const spool = await orProblem(() => checkSpool(findConnection(), reachable));
  const harnesses: Line[] = [];
  for (const harness of CONNECTABLE) harnesses.push(...(await orProblem(() => checkHarness(harness, reachable))));
  const names = CONNECTABLE.map(({ name }) => name).join(", ");
  if (harnesses.length === 0)
    harnesses.push(note(`No harness is connected. Run \`loopwatch connect\` with one of ${names}.`));
  const lines = [...server, ...spool, ...(await orProblem(checkOtherProjects)), ...harnesses, ...fault];
  for (const text of new Set(lines.map(({ level, text }) => `${level.padEnd(8)}${text}`))) console.log(text);
  process.exitCode = lines.some(({ level }) => level === "problem") ? EXIT.failed : EXIT.ok;
}
