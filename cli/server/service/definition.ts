import fs from "node:fs";
import path from "node:path";
import { ROOT } from "@/cli/server/built";
import type { ServerOptions } from "@/cli/server/options";
import type { Definition } from "./manager";

/** A service gets none of the shell's variables. The owner's first password and an agent's token are not kept. */
const KEPT =
  /^(DATABASE_URL|PG[A-Z]+|XDG_CONFIG_HOME|NODE_EXTRA_CA_CERTS|(HTTPS?|NO)_PROXY|(https?|no)_proxy|LOOPWATCH_(PG_\w+|LOG_LEVEL|METRICS_TOKEN|ATTACHMENTS_MIB|INGEST_RATE|PUSH_\w+|OIDC_\w+|PASSWORDS))$/;

/** Homebrew's own path has the version in it, and is gone after an upgrade. */
const LASTING_LINKS = ["/opt/homebrew/bin/node", "/usr/local/bin/node", "/home/linuxbrew/.linuxbrew/bin/node"];

export function defineService({ port, host, data, publicUrl }: ServerOptions): Definition {
  const link = LASTING_LINKS.find((each) => fs.existsSync(each) && fs.realpathSync(each) === process.execPath);
  const flags = [
    "--port",
    `${port}`,
    "--host",
    host,
    "--data",
    data,
    ...(publicUrl ? ["--public-url", publicUrl] : []),
  ];
  const kept = Object.entries(process.env).flatMap(([name, value]) =>
    value && KEPT.test(name) ? [[name, value]] : [],
  );
  return {
    program: link ?? process.execPath,
    args: [path.join(ROOT, "bin", "loopwatch.cjs"), "serve", ...flags],
    env: Object.fromEntries(kept),
  };
}
