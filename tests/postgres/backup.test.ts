import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { apiOf, signIn } from "../support/api";
import { contentsOf } from "../support/contents";
import { noisePng } from "../support/png";
import { createDatabase } from "../support/postgres";
import { CLI, freePort, isolatedEnv, removeFolder, tempFolder } from "../support/process";
import { startServer } from "../support/server";
import { shared, startOwnServer } from "../support/shared";

const folder = tempFolder("backup");
const file = path.join(folder, "first.backup");
const scan = noisePng(300);
let embedded;
let pendingId;
let asListed;

function loopwatch(env: object, ...args: string[]): Promise<{ code: unknown; stderr: string }> {
  return new Promise((resolve) => {
    execFile(process.execPath, [CLI, ...args], { env: { ...isolatedEnv(folder), ...env } }, (error, _out, stderr) =>
      resolve({ code: error?.code ?? 0, stderr }),
    );
  });
}

const listed = async (api) => {
  const { url, ...run } = await api.run("done");
  return { run, events: await api.events("done"), verdicts: await api.verdicts("done") };
};

beforeAll(async () => {
  embedded = await startServer();
  const api = apiOf(embedded.url);
  await api.send("child", { type: "run.started", parent: "done" });
  const steps = Array.from({ length: 450 }, (_, n) => ({
    type: "tool.finished",
    tool: "Bash",
    input: { z: n, a: "é\n\u2028😀\\" },
  }));
  await api.send("done", { type: "run.started", title: "Needle" }, ...steps, { type: "verdict", ok: true });
  await api.decide((await api.ask("done", { evidence: [{ attachment: await api.attach(scan) }] })).id);
  await api.send("done", { type: "run.finished", outcome: "succeeded" });
  pendingId = (await api.ask("waits")).id;
  await api.direct("waits", { kind: "steer", text: "First" });
  asListed = await listed(api);
  expect(await loopwatch(embedded.env, "backup", file)).toMatchObject({ code: 0 });
});

afterAll(async () => {
  await embedded.dispose();
  removeFolder(folder);
});

test("a backup of a running embedded server moves to Postgres with equal contents, and works there", async () => {
  const DATABASE_URL = await createDatabase(shared.databaseUrl);
  const again = path.join(folder, "again.backup");
  expect(await loopwatch({ DATABASE_URL }, "restore", file)).toMatchObject({ code: 0 });
  expect(await loopwatch({ DATABASE_URL }, "backup", again)).toMatchObject({ code: 0 });
  const [before, after] = [contentsOf(file), contentsOf(again)];
  const added = (table: string) =>
    after[table].filter((row) => !before[table].includes(row)).map((row) => JSON.parse(row));
  const [[entry], [detail]] = [added("audit_entries"), added("audit_details")];
  expect(entry.action).toBe("backup.restored");
  for (const table of ["audit_entries", "audit_details"])
    after[table] = after[table].filter((row) => JSON.parse(row).seq !== detail.seq);
  expect(after).toEqual(before);
  expect(JSON.parse(after.attachments[0]).bytes).toBe(`\\x${scan.toString("hex")}`);
  expect(contentsOf(file).run_log.length).toBeGreaterThan(450);
  expect(fs.statSync(file).mode & 0o077).toBe(0);

  const server = await startServer({ databaseUrl: DATABASE_URL, init: false });
  onTestFinished(server.dispose);
  const api = apiOf(server.url);
  expect(await listed(api)).toEqual(asListed);
  expect((await api.agent.get("runs?q=needle")).body.items).toHaveLength(1);
  expect((await signIn(server.url)).cookie).not.toBe("");
  expect((await api.decide(pendingId)).status).toBe("decided");
  await api.direct("waits", { kind: "steer", text: "Second" });
  expect((await api.agent.get("directives?run=waits")).body.items.map(({ text }) => text)).toEqual(["First", "Second"]);
});

test.each(["embedded", "postgres"])(
  "a running %s server is restored over only when told to, and only from a whole file",
  async (kind) => {
    const server = kind === "embedded" ? embedded : await startOwnServer();
    if (server !== embedded) onTestFinished(server.dispose);
    const api = apiOf(server.url);
    await api.send("newer", { type: "heartbeat" });
    expect(await loopwatch(server.env, "restore", file)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--replace"),
    });

    const whole = fs.readFileSync(file);
    const text = gunzipSync(whole).toString();
    for (const [bytes, why] of [
      [whole.subarray(0, whole.length - 400), "cut short"],
      [gzipSync(text.slice(0, text.lastIndexOf('["end"'))), "end is missing"],
      [gzipSync(text.replace("Needle", "Noodle")), "changed or damaged"],
      [gzipSync(text.replace('"migrations":[', '"migrations":["other",')), "newer or different"],
      [Buffer.from("hello"), "not a Loopwatch backup"],
    ]) {
      fs.writeFileSync(path.join(folder, "bad"), bytes);
      expect(await loopwatch(server.env, "restore", "--replace", path.join(folder, "bad"))).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(why),
      });
      expect(await api.run("newer")).toBeDefined();
    }

    expect(await loopwatch(server.env, "restore", "--replace", file)).toMatchObject({ code: 0 });
    expect(await api.run("newer")).toBeUndefined();
    expect(await listed(api)).toEqual(asListed);
  },
);

test("a backup of a folder with no data is refused, not written empty", async () => {
  const none = path.join(folder, "none.backup");
  expect(await loopwatch({}, "backup", none)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no Loopwatch data"),
  });
  expect(fs.existsSync(none)).toBe(false);
});

test("a backup replaces an earlier one, through a link too, and nothing else", async () => {
  const env = { DATABASE_URL: shared.databaseUrl };
  const at = (name: string) => path.join(folder, name);
  fs.writeFileSync(at("notes"), "mine");
  execFileSync("mkfifo", [at("pipe")]);
  for (const [target, why] of [
    [at("notes"), "not a Loopwatch backup"],
    [at("pipe"), "not a Loopwatch backup"],
    [folder, "is a folder"],
    [at("missing/"), "no folder"],
  ]) {
    expect(await loopwatch(env, "backup", target)).toMatchObject({ code: 2, stderr: expect.stringContaining(why) });
  }
  expect(fs.readFileSync(at("notes"), "utf8")).toBe("mine");

  fs.copyFileSync(file, at("earlier"));
  fs.symlinkSync(at("earlier"), at("link"));
  expect(await loopwatch(env, "backup", at("link"))).toMatchObject({ code: 0 });
  expect(contentsOf(at("earlier")).projects).not.toEqual(contentsOf(file).projects);
});

test("a wrong DATABASE_URL is named as the fault, without its password", async () => {
  const port = await freePort();
  for (const [DATABASE_URL, why] of [
    [`postgres://me:secret@localhost:${port}/none`, /DATABASE_URL cannot be reached: .*ECONNREFUSED/],
    [new URL("no_such_database", shared.databaseUrl).href, /DATABASE_URL cannot be reached: .*does not exist/],
    [`postgres://me:secret/#@localhost:${port}/none`, /Percent-encode/],
  ] as const) {
    const { code, stderr } = await loopwatch({ DATABASE_URL }, "restore", file);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(why) });
    expect(stderr).not.toContain("secret");
  }
});
