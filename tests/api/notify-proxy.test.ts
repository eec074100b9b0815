import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { post } from "@/lib/server/notify/channels/post";
import { notPublic } from "@/lib/server/notify/channels/push-endpoint";
import { BEHIND_PROXY, startForwardProxy } from "../support/forward-proxy";
import { startReceiver } from "../support/receiver";

afterEach(() => vi.unstubAllEnvs());

async function behindProxy() {
  const receiver = await startReceiver();
  onTestFinished(() => receiver.close());
  const inbox = receiver.inbox();
  const { origin, pathname } = new URL(inbox.url);
  const proxy = await startForwardProxy(origin);
  for (const name of ["http_proxy", "https_proxy"]) vi.stubEnv(name, proxy.url);
  vi.stubEnv("no_proxy", "other.test");
  const send = (base, lookup) => post({ url: base + pathname, headers: {}, body: "{}", lookup });
  return { inbox, origin, pathname, proxy, send };
}

test("a notification goes through the proxy, except to loopback, and a refusal is the proxy's", async () => {
  const { inbox, origin, pathname, proxy, send } = await behindProxy();
  expect([(await send(`http://${BEHIND_PROXY}`)).status, (await send(origin)).status]).toEqual([201, 201]);
  expect(proxy.asked).toEqual([`POST http://${BEHIND_PROXY}${pathname}`]);
  expect(inbox.got[0].headers.host).toBe(BEHIND_PROXY);
  for (const scheme of ["http", "https"]) {
    vi.stubEnv(`${scheme}_proxy`, proxy.url.replace("me:", "you:"));
    await expect(send(`${scheme}://${BEHIND_PROXY}`)).rejects.toMatchObject({ code: "PROXY_HTTP_407" });
  }
});

test("the proxy is given only an address that the guard has passed, and the certificate is still checked", async () => {
  const { inbox, proxy, send } = await behindProxy();
  const refusing = (_name, _options, done) => done(notPublic());
  await expect(send(`https://${BEHIND_PROXY}`, refusing)).rejects.toMatchObject({ code: "NOT_PUBLIC" });
  expect(proxy.asked).toEqual([]);
  const passing = (_name, _options, done) => done(null, "127.0.0.9", 4);
  await expect(send(`https://${BEHIND_PROXY}`, passing)).rejects.toMatchObject({ code: "DEPTH_ZERO_SELF_SIGNED_CERT" });
  expect([proxy.asked, inbox.got]).toEqual([["CONNECT 127.0.0.9:443"], []]);
});
