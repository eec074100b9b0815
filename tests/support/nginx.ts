import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { end, freePort, hasEnded, removeFolder, tempFolder, until } from "./process";
import { available, daemonPath } from "./programs";

export const hasNginx = () => available(daemonPath("nginx"), "nginx", "Get it with `apt-get install nginx`.");

interface Options {
  /** What goes into `location /`. */
  location: string;
  /** What goes into `http`, such as an upstream. */
  http?: string;
  /** With a self-signed certificate. */
  tls?: boolean;
}

/** A real nginx on loopback, with its defaults for all that is not given. */
export async function startNginx({ location, http = "", tls = false }: Options) {
  const folder = tempFolder("nginx");
  const port = await freePort();
  if (tls) {
    const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=box.test -keyout key.pem -out cert.pem";
    execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
  }
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  fs.writeFileSync(
    path.join(folder, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events {}
    http {
      access_log off; ${temporary.join(" ")}
      ${http}
      server {
        listen 127.0.0.1:${port} ${tls ? "ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem" : ""};
        location / { ${location} }
      }
    }`,
  );
  const flags = ["-p", folder, "-c", "nginx.conf", "-e", "error.log"];
  const child = spawn(daemonPath("nginx") ?? "nginx", flags, { stdio: "ignore" });
  await until(() => fs.existsSync(path.join(folder, "nginx.pid")) || hasEnded(child), "nginx to start");
  if (hasEnded(child)) throw new Error(`nginx ended: ${fs.readFileSync(path.join(folder, "error.log"), "utf8")}`);
  return {
    port,
    async dispose() {
      await end(child, "SIGKILL");
      removeFolder(folder);
    },
  };
}
