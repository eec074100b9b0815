import { createDecipheriv, createECDH, hkdfSync, randomBytes } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { apiOf, uniqueKey } from "./api";
import { until } from "./process";

export const WEBHOOK_SECRET = `whsec_${Buffer.from("0123456789abcdef0123456789abcdef").toString("base64")}`;

interface Received {
  headers: Record<string, string>;
  body: Buffer;
}

/** A status with its headers and body, or null to leave the sender waiting. */
type Answer = [status: number, headers?: Record<string, string>, body?: string] | null;

/** Opens a Web Push message as a browser does (RFC 8291), with none of the sender's code. */
function subscriber() {
  const curve = createECDH("prime256v1");
  const [own, auth] = [curve.generateKeys(), randomBytes(16)];
  const derive = (key: Buffer, salt: Buffer, info: string | Buffer, bytes: number) =>
    Buffer.from(hkdfSync("sha256", key, salt, info, bytes));
  function decrypt(body: Buffer): string {
    const [salt, sender, sealed] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
    const info = Buffer.concat([Buffer.from("WebPush: info\0"), own, sender]);
    const secret = derive(curve.computeSecret(sender), auth, info, 32);
    const key = derive(secret, salt, "Content-Encoding: aes128gcm\0", 16);
    const cipher = createDecipheriv("aes-128-gcm", key, derive(secret, salt, "Content-Encoding: nonce\0", 12));
    cipher.setAuthTag(sealed.subarray(-16));
    const padded = Buffer.concat([cipher.update(sealed.subarray(0, -16)), cipher.final()]);
    return padded.subarray(0, padded.lastIndexOf(2)).toString();
  }
  return { keys: { p256dh: own.toString("base64url"), auth: auth.toString("base64url") }, decrypt };
}

/** Stands for a webhook's receiver, Slack, or a push service. */
export async function startReceiver() {
  const inboxes = new Map<string, { got: Received[]; answers: Answer[] }>();
  const server = http.createServer(async (request, response) => {
    // ntfy's messages go to the folder that holds the topic.
    const inbox = inboxes.get(request.url?.replace(/\/$/, "") ?? "");
    const body = await buffer(request);
    inbox?.got.push({ headers: request.headers as Received["headers"], body });
    const answer = inbox?.answers.shift();
    if (answer === null) return;
    const [status, headers, text] = answer ?? [inbox ? 201 : 404];
    response.writeHead(status, headers).end(text);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  /** An address of its own. It gives these answers in turn, and accepts all that follows. */
  function inbox(...answers: Answer[]) {
    const path = `/${uniqueKey("inbox")}`;
    const got: Received[] = [];
    inboxes.set(path, { got, answers });
    const message = (index = 0) => until(() => got[index], `message ${index + 1}`);
    const json = async (index = 0) => JSON.parse((await message(index)).body.toString());
    return { url: origin + path, got, message, json };
  }

  return {
    /** For the server's environment. */
    env: { LOOPWATCH_PUSH_TRUSTED_ORIGIN: origin },
    inbox,
    device(...answers: Answer[]) {
      const { keys, decrypt } = subscriber();
      const box = inbox(...answers);
      const json = async (index = 0) => JSON.parse(decrypt((await box.message(index)).body));
      return { ...box, json, subscription: { endpoint: box.url, keys } };
    },
    close: () => server.close().closeAllConnections(),
  };
}

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;

/** Adds a destination, a webhook unless `fields` say otherwise. */
export async function addDestination(serverUrl: string, url: string, preferences: object = {}, fields: object = {}) {
  const { owner } = apiOf(serverUrl);
  const made = await owner.post("destinations", {
    channel: "webhook",
    secret: WEBHOOK_SECRET,
    url,
    preferences,
    ...fields,
  });
  if (made.status !== 201) throw new Error(`The destination was refused: ${made.text}`);
  const id: string = made.body.id;
  const log = async () => (await owner.get(`deliveries?destination=${id}&limit=1000`)).body.items;
  /** Waits for a line of its delivery log. */
  const logged = (status: string, detail = "") =>
    until(
      async () => (await log()).find((line) => line.status === status && (line.detail ?? "").includes(detail)),
      `a ${status} delivery ${detail}`,
    ).catch(async (cause: unknown) => {
      throw new Error(`No ${status} delivery. The log has ${JSON.stringify(await log())}`, { cause });
    });
  return { id, log, logged };
}
