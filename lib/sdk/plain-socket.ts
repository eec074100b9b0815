import { connect } from "node:net";
import { parseObject } from "../values/json";
import { destroyOnAbort, type Incoming, type Outgoing } from "./exchange";

const LOCAL_URL = /^http:\/\/(127\.0\.0\.1|localhost):(\d+)(\/[!-~]*)$/;
const PRINTABLE = /^[ -~]*$/;

/**
 * Sends a request to a server on this machine without Node's HTTP client, whose first use costs a hook 11 ms more than
 * a socket's. In HTTP/1.0 a reply has no chunks, and ends with its connection.
 *
 * Null leaves the request to the HTTP client: it is for another machine, the reply is not a whole JSON object, or it is
 * a refusal that is not Loopwatch's own. Only the signal limits the wait, and no header of the reply is read.
 */
export async function overPlainSocket(outgoing: Outgoing): Promise<Incoming | null> {
  const { url, method, headers, body = "", signal } = outgoing;
  const [, host, port, path] = LOCAL_URL.exec(url) ?? [];
  const fields = Object.entries({ host: `${host}:${port}`, "content-length": Buffer.byteLength(body), ...headers });
  const lines = [`${method} ${path} HTTP/1.0`, ...fields.map(([name, value]) => `${name}: ${value}`)];
  if (!host || !PRINTABLE.test(lines.join(""))) return null;

  const reply = await new Promise<string>((resolve, reject) => {
    const chunks: Buffer[] = [];
    const socket = connect(Number(port), host, () => {
      socket.write(Buffer.concat([Buffer.from(`${lines.join("\r\n")}\r\n\r\n`), Buffer.from(body)]));
    });
    socket.on("data", (chunk) => chunks.push(chunk));
    socket.on("end", () => resolve(Buffer.concat(chunks).toString("utf8")));
    socket.on("error", reject);
    if (signal) destroyOnAbort(socket, signal);
  });
  const head = reply.slice(0, reply.indexOf("\r\n\r\n"));
  const [status, parsed] = [Number(head.split(" ", 2)[1]), parseObject(reply.slice(head.length))];
  return parsed && (status < 300 || "detail" in parsed) ? { status, body: parsed } : null;
}
