import { expect, test } from "vitest";
import { readConfig } from "@/lib/server/platform/config";
import { refuseForeignOrigin } from "./origin";

test.each([
  ["https://watch.example", "127.0.0.1:4848", undefined],
  ["http://localhost:4848", "localhost:4848", undefined],
  ["http://[::1]:4848", "[::1]:4848", undefined],
  ["http://watch.example", "127.0.0.1:4848", 403],
  ["http://rebound.example:4848", "rebound.example:4848", 403],
])("the origin %s at the host %s", (origin, host, status) => {
  const config = readConfig({ LOOPWATCH_PUBLIC_URL: "https://watch.example" });
  expect(refuseForeignOrigin(config, new Headers({ origin, host }))?.status).toBe(status);
});
