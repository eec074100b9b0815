import net from "node:net";
import path from "node:path";
import type { Command } from "commander";
import { hideNextBanner } from "@/lib/patches/next-console";
import { EXIT, printMessage } from "../terminal/output";
import { loadBuilt, ROOT } from "./built";
import { linkCommand } from "./link-command";
import { setNextEnv } from "./next-settings";
import { type ServerOptions, withServerOptions } from "./options";

/** Tries the address first, since Next would answer with a stack trace. */
export function whyCannotListen({ host, port }: ServerOptions): Promise<{ message: string; inUse: boolean } | null> {
  const reasons: Record<string, string> = {
    EADDRINUSE: `Port ${port} is in use, perhaps by another Loopwatch. Stop that, or choose another port with --port.`,
    EACCES: `This user may not listen on port ${port}. Choose one above 1023 with --port.`,
  };
  return new Promise((resolve) => {
    const probe = net.createServer((socket) => socket.destroy());
    probe.once("error", ({ code = "" }: NodeJS.ErrnoException) =>
      resolve({
        message: reasons[code] ?? `"${host}" is not an address of this machine (${code}). Check --host.`,
        inUse: code === "EADDRINUSE",
      }),
    );
    probe.listen(port, host, () => probe.close(() => resolve(null)));
  });
}

async function serve(options: ServerOptions): Promise<void> {
  const why = await whyCannotListen(options);
  if (why) {
    printMessage(why.message);
    process.exitCode = EXIT.failed;
    return;
  }
  Object.assign(process.env, {
    PORT: String(options.port),
    LOOPWATCH_HOST: options.host,
    LOOPWATCH_PUBLIC_URL: options.publicUrl ?? "",
    LOOPWATCH_LINK_COMMAND: linkCommand(path.join(ROOT, "bin", "loopwatch.cjs")) ?? "",
    HOSTNAME: options.host,
  });
  setNextEnv();
  hideNextBanner();
  await loadBuilt("server.mjs", options.data);
}

export function registerServe(program: Command): void {
  withServerOptions(program.command("serve").description("start the server")).action(serve);
}
