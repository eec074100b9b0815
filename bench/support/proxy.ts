import { once } from "node:events";
import net from "node:net";

/** Stands before the server at `target`, and counts. A round trip begins whenever a connection sends after it has received. */
export async function countingProxy(target: string) {
  const url = new URL(target);
  const address = { host: url.hostname, port: Number(url.port), noDelay: true };
  let [trips, bytesReceived] = [0, 0];
  const proxy = net.createServer({ noDelay: true }, (client) => {
    const server = net.connect(address);
    let answered = true;
    client.on("data", () => {
      if (answered) trips++;
      answered = false;
    });
    server.on("data", (chunk) => {
      answered = true;
      bytesReceived += chunk.length;
    });
    client.on("error", () => server.destroy());
    server.on("error", () => client.destroy());
    client.pipe(server).pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  url.port = String((proxy.address() as net.AddressInfo).port);
  return { url, trips: () => trips, bytesReceived: () => bytesReceived, close: () => proxy.close() };
}
