import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { DOCTOR_PAYLOAD } from "@/cli/hook/doctor";
import { faultMemory } from "@/cli/hook/notes";
import { EXIT } from "@/cli/output";
import { HARNESS_NAMES, type HarnessName } from "@/lib/harnesses/hooks/adapter";
import { ADAPTERS } from "@/lib/harnesses/hooks/all";
import { formatDuration, plural } from "@/lib/protocol/text";
import { type Connection, findConnection } from "@/lib/sdk/config";
import { deliver } from "@/lib/sdk/deliver";
import { LoopwatchError } from "@/lib/sdk/errors";
import { Spool, spoolFolder } from "@/lib/sdk/spool";
import { parseObject } from "@/lib/sdk/transport";
import { changeThisHost } from "./host";
import { readSettings, repositoryRoot, SETUPS } from "./settings-file";

type Line = { level: "ok" | "note" | "problem"; text: string };
const line =
  (level: Line["level"]) =>
  (text: string): Line => ({ level, text });
const [ok, note, problem] = [line("ok"), line("note"), line("problem")];

async function explained(check: () => Promise<Line[]>): Promise<Line[]> {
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
  return [
    ok(`${connection.url} takes this token for the project ${project}. ${name} is ${away ? "away" : "at the desk"}.`),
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

/** Runs the very command that the harness runs. Null if it got through to the server. */
function tryHook(command: string): string | null {
  const { stdout, stderr, error } = spawnSync(command, {
    shell: true,
    input: DOCTOR_PAYLOAD,
    encoding: "utf8",
    timeout: 30_000,
  });
  if (parseObject(stdout ?? "")?.reached) return null;
  const said = (stderr ?? "").split("\n").find((one) => /Error|loopwatch: |not found|No such/.test(one));
  return `The hook failed: ${said?.replace(/^loopwatch: /, "").trim() ?? error?.message ?? "it gave no answer"}`;
}

async function checkHarness(name: HarnessName, reachable: boolean): Promise<Line[]> {
  const [setup, { label }, repository] = [SETUPS[name], ADAPTERS[name], repositoryRoot()];
  const files = new Set([setup.file("user", repository), setup.file("here", repository)]);
  const connected = [...files].flatMap((file) => {
    const installed = readSettings(file, setup.inspect);
    return installed ? { file, ...installed } : [];
  });
  const lines: Line[] = [];
  for (const { file, command, problems } of connected) {
    const failed = reachable ? tryHook(command) : null;
    const again = `loopwatch connect ${name}${file === setup.file("user", repository) ? "" : " --here"}`;
    const all = [
      ...[...problems, ...(failed ? [failed] : [])].map((one) => `${one} \`${again}\` writes the hooks afresh.`),
      ...((await setup.ask?.(repository)) ?? []),
    ];
    lines.push(...all.map((one) => problem(`${label}, in ${file}: ${one}`)));
    if (all.length === 0)
      lines.push(ok(`${label} is connected in ${file}${reachable ? ", and its hook reaches the server" : ""}.`));
  }
  if (connected.length > 1 && name === "codex") {
    lines.push(
      problem("Codex runs both sets of hooks, and so asks everything twice. Run `loopwatch disconnect codex --here`."),
    );
  }
  return lines;
}

function lastFault(): Line[] {
  const fault = faultMemory().get("fault");
  const age = Date.now() - (fault?.at ?? 0);
  return fault && age < 86_400_000 ? [note(`The hook last failed ${formatDuration(age)} ago: ${fault.message}`)] : [];
}

export async function doctor(): Promise<void> {
  const fault = lastFault();
  const server = await explained(checkServer);
  const reachable = server.every(({ level }) => level === "ok");
  const spool = await explained(() => checkSpool(findConnection(), reachable));
  const harnesses: Line[] = [];
  for (const name of HARNESS_NAMES) harnesses.push(...(await explained(() => checkHarness(name, reachable))));
  if (harnesses.length === 0)
    harnesses.push(note(`No harness is connected. Run \`loopwatch connect\` with one of ${HARNESS_NAMES.join(", ")}.`));
  const lines = [...server, ...spool, ...harnesses, ...fault];
  for (const text of new Set(lines.map(({ level, text }) => `${level.padEnd(8)}${text}`))) console.log(text);
  process.exitCode = lines.some(({ level }) => level === "problem") ? EXIT.failed : EXIT.ok;
}
