import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { addProject } from "../support/people";
import { end, freePort, isolatedEnv, removeFolder, tempFolder, until } from "../support/process";
import { available, ntfyPath } from "../support/programs";
import { addDestination } from "../support/receiver";
import { shared } from "../support/shared";

const hasNtfy = available(
  ntfyPath(),
  "an ntfy server",
  "Get it with `micromamba install -c conda-forge ntfy`, or name it in LOOPWATCH_TEST_NTFY.",
);
const TOKEN = `tk_${"a".repeat(29)}`;

async function startNtfy(): Promise<string> {
  const [home, port] = [tempFolder("ntfy"), await freePort()];
  const config = path.join(home, "server.yml");
  const settings = {
    "listen-http": `127.0.0.1:${port}`,
    "auth-file": path.join(home, "auth.db"),
    "auth-default-access": "read-only",
    // It wants a password's hash, though only the token is used.
    "auth-users": [`sender:$2a$10$${"a".repeat(53)}:admin`],
    "auth-tokens": [`sender:${TOKEN}`],
  };
  fs.writeFileSync(config, JSON.stringify(settings));
  const env = isolatedEnv(home) as NodeJS.ProcessEnv;
  const child = spawn(ntfyPath() ?? "", ["serve", "--config", config], { env, stdio: "ignore" });
  onTestFinished(async () => {
    await end(child, "SIGKILL");
    removeFolder(home);
  });
  const url = `http://127.0.0.1:${port}`;
  await until(() => fetch(`${url}/v1/health`).catch(() => null), "ntfy to start");
  return url;
}

test.runIf(hasNtfy)("a real ntfy server takes the longest request with a token, and refuses one without", async () => {
  const [topic, api] = [`${await startNtfy()}/alerts`, await addProject(shared.url)];
  const add = (token?: string) =>
    addDestination(shared.url, topic, { project: api.project }, { channel: "ntfy", token });
  const allowed = await add(TOKEN);
  const action = { tool: "Bash", input: { command: `echo ${"界".repeat(9000)}` } };
  const { url } = await api.ask("界".repeat(200), { title: "推送到 main?", action });
  await allowed.logged("sent");
  expect(await (await fetch(`${topic}/json?poll=1`)).json()).toMatchObject({
    title: "Approval: 推送到 main?",
    message: expect.stringMatching(/^echo 界/),
    click: url,
    priority: 4,
  });
  await api.owner.delete(`destinations/${allowed.id}`);

  // One after the other: ntfy can mix up the users of two requests that come from one address at the same moment.
  const refused = await add();
  await api.ask("without-a-token");
  await refused.logged("failed", "403 Forbidden. Check its token");
  await api.owner.delete(`destinations/${refused.id}`);

  const auth = Buffer.from(`Bearer ${TOKEN}`).toString("base64url");
  const byQuery = await addDestination(
    shared.url,
    `${topic}?auth=${auth}`,
    { project: api.project },
    { channel: "ntfy" },
  );
  expect((await api.owner.post(`destinations/${byQuery.id}/test`)).body.status).toBe("sent");
  await api.owner.delete(`destinations/${byQuery.id}`);
});
