import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { addProject } from "../support/people";
import { idOf, noisePng } from "../support/png";
import { until } from "../support/process";
import { api, shared } from "../support/shared";
import { bash, conversation, home } from "./support/harness";
import { startProxy } from "./support/proxy";

const SECRET = `ghp_${"a1B2".repeat(9)}`;
const waitingIn = (user) =>
  readdirSync(user.path("state"), { recursive: true }).filter((name) => /\.attachments.\w{64}$/.test(name));
const readOf = (image: Buffer) => ({
  tool_name: "Read",
  tool_input: { file_path: "/scans/page.png" },
  tool_response: { type: "image", file: { base64: image.toString("base64"), type: "image/png" } },
});
const finishedCalls = async (run: string) => (await api.events(run)).filter(({ type }) => type === "tool.finished");

test("`attach` and `ask --attach` show files, and a bad one is refused before anything is sent", async () => {
  const [user, run, scan] = [home(shared), uniqueKey(), noisePng(600)];
  user.put("scan.png", scan);
  user.put("log.txt", `token ${SECRET}\n`);
  user.put("huge.bin", Buffer.alloc(10 * 1024 * 1024 + 1));
  expect(await user.cli(["attach", "scan.png", "huge.bin", "--run", run])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("huge.bin: it is over 10 MiB"),
  });
  expect(await api.run(run)).toBeUndefined();

  const ids = [idOf(scan), idOf("token [masked]\n")];
  expect(await user.cli(["attach", "scan.png", "log.txt", "--run", run])).toEqual({
    code: 0,
    stdout: `${ids.join("\n")}\n`,
    stderr: "",
  });
  expect(await api.events(run)).toMatchObject([{ evidence: ids.map((attachment) => ({ attachment })) }]);
  expect((await api.attachment(ids[0])).equals(scan)).toBe(true);

  const record = noisePng();
  user.put("record.png", record);
  const { stdout } = await user.cli(["ask", "1765?", "--attach", "record.png", "--run", run, "--no-wait"]);
  expect((await api.request(stdout.trim())).evidence).toEqual([{ label: "record.png", attachment: idOf(record) }]);
  expect(await api.attachment(idOf(record))).toEqual(record);
});

test("a hook's image waits out an outage, and one that hangs on its way holds up no event or steer", async () => {
  const proxy = await startProxy(shared, { intercept: () => ({ status: 502 }) });
  const [agent, image] = [conversation("claude-code", proxy), noisePng(1600)];
  await agent.hook("PostToolUse", readOf(image));
  expect(waitingIn(agent)).toHaveLength(1);

  let hanging = 0;
  proxy.faults.intercept = ({ path }) => (path.startsWith("/api/v1/attachments") && ++hanging ? "hang" : undefined);
  await agent.hook("PreToolUse", bash("ls", "1"));
  await until(() => hanging > 0);
  await api.direct(agent.run, { kind: "steer", text: "Try page 2" });
  expect(JSON.stringify(await agent.hook("PostToolUse", bash("ls", "1")))).toContain("Try page 2");
  expect((await finishedCalls(agent.run))[0].evidence).toEqual([{ label: "page.png", attachment: idOf(image) }]);

  proxy.faults.intercept = undefined;
  proxy.cutConnections();
  await until(() => waitingIn(agent).length === 0);
  expect((await api.attachment(idOf(image))).equals(image)).toBe(true);
});

test("with LOOPWATCH_DIFFS=0 a hook sends no image", async () => {
  const [agent, image] = [conversation("claude-code", shared, { env: { LOOPWATCH_DIFFS: "0" } }), noisePng()];
  await agent.hook("PostToolUse", readOf(image));
  const calls = await finishedCalls(agent.run);
  expect(calls).toHaveLength(1);
  expect(JSON.stringify(calls)).not.toMatch(/iVBOR|attachment/);
  expect(await api.attachment(idOf(image))).toBeNull();
});

test("an export carries its attachments to another project, also a text that the server masked", async () => {
  const [from, to, run, image] = [await addProject(shared.url), await addProject(shared.url), uniqueKey(), noisePng()];
  const evidence = [{ attachment: await from.attach(image) }, { attachment: await from.attach(`${run} ${SECRET}`) }];
  const { runs } = await from.send(run, { type: "message", text: "Look", evidence });
  const user = home(to);
  user.put("run.jsonl", (await api.owner.get(`runs/${runs[0].id}/export`)).text);
  await api.owner.delete(`runs/${runs[0].id}`);
  expect(await api.attachment(idOf(image))).toBeNull();
  expect(await user.cli(["import", "run.jsonl"])).toMatchObject({ code: 0 });
  const [imported] = await to.events(run);
  const files = await Promise.all(imported.evidence.map(({ attachment }) => to.attachment(attachment)));
  expect(files).toEqual([image, Buffer.from(`${run} [masked]`)]);
});

test("an MCP tool's screenshot becomes an attachment, from a hook and from an imported transcript", async () => {
  const [agent, imported, live, past] = [conversation("claude-code", shared), uniqueKey(), noisePng(), noisePng()];
  const blocks = (image: Buffer) => [
    { type: "text", text: "Taken" },
    { type: "image", source: { type: "base64", media_type: "image/png", data: image.toString("base64") } },
  ];
  const name = "mcp__browser__screenshot";
  await agent.hook("PostToolUse", { tool_name: name, tool_input: {}, tool_response: blocks(live) });
  const row = (type: string, block: object) => ({
    type,
    sessionId: imported,
    uuid: type,
    message: { content: [block] },
  });
  agent.record(
    row("assistant", { type: "tool_use", id: "1", name, input: {} }),
    row("user", { type: "tool_result", tool_use_id: "1", content: blocks(past) }),
  );
  expect(await agent.cli(["import", "transcript"])).toMatchObject({ code: 0 });
  for (const [run, image] of Object.entries({ [agent.run]: live, [imported]: past })) {
    const [call] = await finishedCalls(run);
    expect(call.evidence).toEqual([{ attachment: idOf(image) }]);
    expect(JSON.stringify(call)).not.toContain("iVBOR");
    expect(await api.attachment(idOf(image))).toEqual(image);
  }
});
