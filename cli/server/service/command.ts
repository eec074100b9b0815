import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { type ServerOptions, withServerOptions } from "@/cli/server/options";
import { whyCannotListen } from "@/cli/server/serve";
import { EXIT } from "@/cli/terminal/output";
import { LoopwatchError, messageOf } from "@/lib/sdk/errors";
import { localUrlOf } from "@/lib/server/platform/config";
import { defineService } from "./definition";
import { launchd } from "./launchd";
import { MARK, type ServiceManager, type ServiceState } from "./manager";
import { systemd } from "./systemd";

const START_MS = 30_000;

export function registerService(program: Command): void {
  const service = program.command("service").description("keep the server running, under systemd or launchd");
  withServerOptions(
    service.command("install").description("start the server now and at each login; takes the server's own flags"),
  ).action(install);
  service.command("remove").description("stop the service and remove it; the data stays").action(remove);
  service.command("status").description("say whether the service runs").action(status);
}

function thisSystem(): ServiceManager {
  if (process.getuid?.() === 0 && process.env.SUDO_USER)
    throw new LoopwatchError("usage", "Run this without sudo: the service is your own, and runs as you.");
  if (process.platform === "linux") return systemd();
  if (process.platform === "darwin") return launchd();
  throw new LoopwatchError(
    "usage",
    "This needs systemd or launchd. Here, have the system start `loopwatch serve` at login.",
  );
}

function refuseForeignFile({ file }: ServiceManager): void {
  if (fs.existsSync(file) && !fs.readFileSync(file, "utf8").includes(MARK))
    throw new LoopwatchError(
      "usage",
      `${file} was not written by this command, so it is left alone. Move it away first.`,
    );
}

function writeFile(file: string, text: string): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    // It may hold the database's password.
    fs.writeFileSync(file, text, { mode: 0o600 });
    fs.chmodSync(file, 0o600);
  } catch (error) {
    throw new LoopwatchError("service", `Cannot write ${file}: ${messageOf(error)}`, { cause: error });
  }
}

function describe(state: ServiceState): string {
  if (state.kind === "running") return `The service is running, as process ${state.pid}.`;
  if (state.kind === "exited") return `The service is not running: the server exited with code ${state.code}.`;
  return "The service is not running.";
}

/** A manager calls a service started as soon as it has a process, which may yet fail. */
async function comesUp(manager: ServiceManager, url: string): Promise<boolean> {
  for (const until = Date.now() + START_MS; Date.now() < until; ) {
    await sleep(500);
    if (manager.state().kind === "exited") return false;
    const reply = await fetch(`${url}/api/health`, { signal: AbortSignal.timeout(5000) }).catch(() => null);
    if (reply?.ok) return true;
  }
  return false;
}

async function install(options: ServerOptions): Promise<void> {
  const manager = thisSystem();
  refuseForeignFile(manager);
  manager.check();
  const obstacle = await whyCannotListen(options);
  if (obstacle && !obstacle.inUse) throw new LoopwatchError("usage", obstacle.message);
  const definition = defineService(options);
  const existed = fs.existsSync(manager.file);
  writeFile(manager.file, manager.render(definition));
  console.log(`Wrote ${manager.file}`);
  const variables = Object.keys(definition.env);
  if (variables.length > 0) console.log(`It keeps this shell's ${variables.join(", ")}.`);

  // An earlier service may be what has the port.
  if (existed && obstacle) await manager.stop();
  const isBlocked = obstacle && (await whyCannotListen(options));
  await manager.start();
  const url = localUrlOf(options.host, options.port);
  if (isBlocked) {
    console.log(
      `Port ${options.port} is in use. If that is the server in your terminal, stop it: the service takes over within seconds.`,
    );
  } else if (await comesUp(manager, url)) {
    console.log(`Loopwatch is ready at ${url}`);
  } else {
    console.log(`The server does not answer at ${url}. ${describe(manager.state())}`);
    process.exitCode = EXIT.failed;
  }
  console.log(`${manager.lifetime()}\nIts output: ${manager.logs}`);
}

async function remove(): Promise<void> {
  const manager = thisSystem();
  if (!fs.existsSync(manager.file)) return console.log("No service is installed.");
  refuseForeignFile(manager);
  await manager.stop();
  fs.rmSync(manager.file);
  console.log(`Stopped the service, and removed ${manager.file}. Its data stays.`);
}

function status(): void {
  const manager = thisSystem();
  const state = fs.existsSync(manager.file) ? manager.state() : null;
  if (state?.kind !== "running") process.exitCode = EXIT.failed;
  if (state)
    console.log(`${describe(state)}\n${manager.lifetime()}\nIts file: ${manager.file}\nIts output: ${manager.logs}`);
  else console.log("No service is installed. Install one with `loopwatch service install`.");
}
