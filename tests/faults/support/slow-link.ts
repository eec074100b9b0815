import { once } from "node:events";
import net, { type AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";

const PACKET_BYTES = 8192;

/** A loopback relay whose connections share one uplink of `bitsPerSecond`. Each reply comes `replyDelayMs` late. */
export async function startSlowLink(target: { url: string }, { bitsPerSecond = 5_000_000, replyDelayMs = 0 } = {}) {
  const link = { url: "", bytesUp: 0, replyDelayMs };
  const sockets = new Set<net.Socket>();
  let freeAt = 0;

  async function carry(from: net.Socket, to: net.Socket, delayOf: (bytes: number) => number): Promise<void> {
    for await (const chunk of from) {
      for (let at = 0; at < chunk.length && !to.destroyed; at += PACKET_BYTES) {
        const packet = chunk.subarray(at, at + PACKET_BYTES);
        await sleep(delayOf(packet.length));
        to.write(packet);
      }
    }
    to.end();
  }

  function queueUp(bytes: number): number {
    link.bytesUp += bytes;
    freeAt = Math.max(freeAt, performance.now()) + (bytes * 8000) / bitsPerSecond;
    return freeAt - performance.now();
  }

  const relay = net.createServer((client) => {
    const server = net.connect(Number(new URL(target.url).port), "127.0.0.1");
    const cut = () => [client, server].map((socket) => socket.destroy());
    for (const socket of [client, server]) {
      sockets.add(socket);
      socket.on("error", cut).on("close", () => sockets.delete(socket));
    }
    carry(client, server, queueUp).catch(cut);
    carry(server, client, () => link.replyDelayMs).catch(cut);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  link.url = `http://127.0.0.1:${(relay.address() as AddressInfo).port}`;
  return link;
}
