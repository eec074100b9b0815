import { execFileSync } from "node:child_process";
import path from "node:path";

/** Writes a self-signed certificate for a host name, under the file names that Postgres looks for. */
export function selfSigned(folder: string, name: string): { key: string; cert: string } {
  const [key, cert] = [path.join(folder, "server.key"), path.join(folder, "server.crt")];
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=${name}`;
  const flags = ["-addext", `subjectAltName=DNS:${name}`, "-keyout", key, "-out", cert];
  execFileSync("openssl", [...request.split(" "), ...flags], { stdio: "ignore" });
  return { key, cert };
}
