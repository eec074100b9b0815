import { expect, test } from "vitest";
import { proxyFor } from "./proxy";

const BOTH = { HTTPS_PROXY: "http://secure.test:3128", HTTP_PROXY: "plain.test:8080" };

test.each([
  ["https://a.test", "", "secure.test:3128"],
  ["http://a.test", "", "plain.test:8080"],
  ...["localhost", "app.localhost", "127.0.0.2", "[::1]", "[::ffff:127.0.0.1]"].map((host) => [
    `http://${host}`,
    "",
    undefined,
  ]),
  ...["*", "a.test", ".a.test", "*.a.test", "x.test, A.TEST", "a.test:443"].map((list) => [
    "https://b.a.test",
    list,
    undefined,
  ]),
  ["https://ba.test", "a.test", "secure.test:3128"],
  ["https://a.test", "a.test:80", "secure.test:3128"],
  ["http://192.0.2.7:4848", "192.0.2.0/24", undefined],
  ["http://192.0.2.7", "2.7,192.0.2.0/99,192.0.2.0/,192.0.2.8", "plain.test:8080"],
  ["http://[2001:db8::1]:81", "[2001:db8::1]:81", undefined],
])("%s with NO_PROXY=%s goes through %s", (url, NO_PROXY, proxy) => {
  expect(proxyFor(new URL(url), { ...BOTH, NO_PROXY })?.host).toBe(proxy);
});

test("the lower-case variable wins, and one that cannot be used is named without its password", () => {
  expect(() => proxyFor(new URL("https://a.test"), { ...BOTH, https_proxy: "socks5://me:secret@b.test" })).toThrow(
    /^HTTPS_PROXY must look like http:..HOST:PORT, or NO_PROXY must name a.test$/,
  );
});
