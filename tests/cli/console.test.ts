import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { removeFolder, tempFolder, until } from "../support/process";
import { startOwnServer } from "../support/shared";

// For lib/patches/next-console.ts, against the real Next.
test.each(["0", "1"])(
  "the server starts without Next's banner, and console.log prints (FORCE_COLOR=%s)",
  async (FORCE_COLOR) => {
    const folder = tempFolder();
    onTestFinished(() => removeFolder(folder));
    const preload = path.join(folder, "preload.cjs");
    fs.writeFileSync(
      preload,
      `process.on("SIGUSR2", () => { console.log("logged %s", "this"); console.warn("warned"); });`,
    );
    const server = await startOwnServer({ env: { FORCE_COLOR, NODE_OPTIONS: `--require ${JSON.stringify(preload)}` } });
    onTestFinished(server.dispose);
    expect(server.output()).toMatch(/^\nLoopwatch is ready at /);

    process.kill(server.pid(), "SIGUSR2");
    await until(
      () => ["logged this\n", '"msg":"warned"'].every((text) => server.output().includes(text)),
      "both lines",
    );
    expect(server.output()).not.toMatch(/Next\.js|Ready in|next\.config|Local:/);
  },
);

test("a server whose standard error has no reader left goes on answering", async () => {
  const folder = tempFolder();
  onTestFinished(() => removeFolder(folder));
  const [preload, logged] = [path.join(folder, "preload.cjs"), path.join(folder, "logged")];
  const afterwards = `setTimeout(() => require("node:fs").writeFileSync(${JSON.stringify(logged)}, ""), 50)`;
  fs.writeFileSync(preload, `process.on("SIGUSR2", () => { console.warn("unheard"); ${afterwards}; });`);
  const server = await startOwnServer({ env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` } });
  onTestFinished(server.dispose);

  server.closeOutput();
  process.kill(server.pid(), "SIGUSR2");
  await until(() => fs.existsSync(logged), "a timer to fire after the failed write");
  expect((await fetch(`${server.url}/api/health`)).status).toBe(200);
});
