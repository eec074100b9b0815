import { expect, test } from "vitest";
import { isPublicAddress, isPublicHttps } from "./push-endpoint";

test.each([
  "https://fcm.googleapis.com/fcm/send/abc",
  "https://web.push.apple.com/abc",
  "https://updates.push.services.mozilla.com/wpush/v2/abc",
  "https://[2606:4700::1111]/abc",
])("%s may be a push endpoint", (endpoint) => expect(isPublicHttps(endpoint)).toBe(true));

test.each([
  "http://fcm.googleapis.com/abc",
  "https://user:password@fcm.googleapis.com/abc",
  "https://localhost/",
  "https://localhost./",
  "https://localhost../",
  "https://app.localhost/",
  "https://printer.local/",
  "https://db.internal/",
  "https://intranet/",
  "https://127.0.0.1/",
  "https://2130706433/",
  "https://0x7f.1/",
  "https://10.0.0.1/",
  "https://192.168.1.1/",
  "https://[::1]/",
  "https://[::ffff:10.0.0.1]/",
  "https://[fd00::1]/",
  "not an address",
])("%s may not", (endpoint) => expect(isPublicHttps(endpoint)).toBe(false));

test.each([
  ["172.15.255.255", true],
  ["172.16.0.0", false],
  ["172.32.0.0", true],
  ["100.64.0.1", false],
  ["169.254.0.1", false],
  ["fe80::1", false],
  ["64:ff9b::a00:1", false],
  ["2002:a00:1::", false],
])("a name that leads to %s is public: %s", (address, isPublic) => expect(isPublicAddress(address)).toBe(isPublic));
