import { expect, test } from "vitest";
import { subjectFor } from "./push-vapid";

test("a public name is the subject", () => {
  expect(subjectFor("https://laptop.tail1234.ts.net:8443/requests/1")).toBe("https://laptop.tail1234.ts.net");
});

test.each([
  "http://loopwatch.example.org",
  "https://localhost:4848",
  "https://laptop",
  "https://laptop.local",
  "https://laptop.local.",
  "https://nas.home.arpa",
  "https://box.test",
  "https://192.168.1.20",
  "https://8.8.8.8",
  "https://[2606:4700::1111]",
])("%s is no subject for Apple", (link) => expect(subjectFor(link)).toBe("mailto:loopwatch@example.com"));
