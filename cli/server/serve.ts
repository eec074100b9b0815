import net from "node:net";
import path from "node:path";
import type { Command } from "commander";
import { EXIT, say } from "../output";
import { loadBuilt, ROOT } from "./built";
import { linkCommand } from "./link-command";
import { type ServerOptions, withServerOptions } from "./options";

/** Tries the address first, since Next would answer with a stack trace. */
function whyCannotListen({ host, port }: ServerOptions): Promise<string | null> {
  const reasons: Record<string, string> = {
    EADDRINUSE: `Port ${port} is in use, perhaps by another Loopwatch. Stop that, or choose another port with --port.`,
    EACCES: `This user may not listen on port ${port}. Choose one above 1023 with --port.`,
  };
  return new Promise((resolve) => {
    const probe = net.createServer((socket) => socket.destroy());
    probe.once("error", ({ code = "" }: NodeJS.ErrnoException) =>
      resolve(reasons[code] ?? `"${host}" is not an address of this machine (${code}). Check --host.`),
    );
    probe.listen(port, host, () => probe.close(() => resolve(null)));
  });
}

async function serve(options: ServerOptions): Promise<void> {
  const why = await whyCannotListen(options);
  if (why) {
    say(why);
    process.exitCode = EXIT.failed;
    return;
  }
  Object.assign(process.env, {
    PORT: String(options.port),
    LOOPWATCH_HOST: options.host,
    LOOPWATCH_PUBLIC_URL: options.publicUrl ?? "",
    LOOPWATCH_LINK_COMMAND: linkCommand(path.join(ROOT, "bin", "loopwatch.cjs")) ?? "",
    HOSTNAME: options.host,
    // Longer than proxies keep an idle connection, so that they never reuse one that is being closed.
    KEEP_ALIVE_TIMEOUT: "75000",
    // Next's own handler waits for open streams, which never end.
    NEXT_MANUAL_SIG_HANDLE: "1",
    NEXT_TELEMETRY_DISABLED: "1",
    // With this and no NEXTAUTH_URL, sign-in works under any host name.
    AUTH_TRUST_HOST: "1",
  });
  delete process.env.NEXTAUTH_URL;
  // Next announces that it is ready before the database is open. The server greets for itself once it is.
  console.log = () => {};
  await loadBuilt("server.mjs", options.data);
}

export function registerServe(program: Command): void {
  withServerOptions(program.command("serve").description("start the server")).action(serve);
}
