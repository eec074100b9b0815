import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

// Not `fetch`, which would take a good part of the cores that the server is being measured on.
// Without a timeout Node ignores the server's, and may reuse an idle connection just as the server closes it.
const agent = new http.Agent({ keepAlive: true, maxFreeSockets: 2000, timeout: 30_000 });

export interface Reply {
  status: number;
  text: string;
}

export function call(url: string, headers: Record<string, string>, body?: string | Uint8Array): Promise<Reply> {
  // A request that closes its connection must not take an open one either.
  const options = {
    agent: headers.connection !== "close" && agent,
    headers,
    method: body === undefined ? "GET" : "POST",
  };
  return new Promise((resolve, reject) => {
    const request = http.request(url, options, (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
      response.on("end", () => resolve({ status: response.statusCode ?? 0, text: Buffer.concat(chunks).toString() }));
    });
    request.on("error", (cause) => reject(new Error(`${url} did not answer.`, { cause }))).end(body);
  });
}

/** Gives the reply's text. Like any client, it sends again when told to slow down; any other refusal is a fault. */
export async function succeed(...args: Parameters<typeof call>): Promise<string> {
  const { status, text } = await call(...args);
  if (status < 300) return text;
  if (status !== 429 && status !== 503) throw new Error(`${args[0]} answered ${status}: ${text.slice(0, 300)}`);
  await sleep(1000);
  return succeed(...args);
}

/** Four senders, each taking the next item as soon as it is done with its last. */
export async function sendAll<T>(items: Iterable<T>, send: (item: T) => Promise<unknown>): Promise<void> {
  const queue = items[Symbol.iterator]();
  async function sender() {
    for (let next = queue.next(); !next.done; next = queue.next()) await send(next.value);
  }
  await Promise.all(Array.from({ length: 4 }, sender));
}
