import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { callerByToken } from "@/lib/server/access/token-callers";
import { readAttachment } from "@/lib/server/attachments/read";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { addProject } from "../support/people";
import { idOf, noisePng } from "../support/png";
import { AGENT_TOKEN } from "../support/server";

const server = await serverForFile();
const { api } = server;

const MIB = 1024 * 1024;
const DAY_MS = 24 * 3_600_000;
const SECRET = `ghp_${"a1B2".repeat(9)}`;
const showing = (attachment) => ({ type: "message", text: "Look", evidence: [{ label: "Scan", attachment }] });
const areKept = (ids, at = api) => Promise.all(ids.map(async (id) => (await at.attachment(id)) !== null));

test.each([
  ["a PNG", noisePng(), "image/png"],
  ["a JPEG", Buffer.from("ffd8ffe000104a464946", "hex"), "image/jpeg"],
  ["a GIF", Buffer.from("GIF89a\x01\0\x01\0"), "image/gif"],
  ["a WebP", Buffer.from("RIFF\0\0\0\0WEBPVP8 "), "image/webp"],
  ["an SVG", Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"><script>1</script></svg>'), "text/plain"],
  ["a sound", Buffer.from("RIFF\0\0\0\0WAVEfmt "), "application/octet-stream"],
  ["a gzip file", gzipSync("packed"), "application/octet-stream"],
  ["Latin-1", Buffer.from("Schön\n", "latin1"), "application/octet-stream"],
  ["an empty file", Buffer.alloc(0), "text/plain"],
])("%s is known by its bytes, and comes back as it went", async (_, bytes, type) => {
  const post = () => api.agent.post("attachments?name=a.png", bytes, { "content-type": "image/png" });
  for (const reply of [await post(), await post()])
    expect(reply).toMatchObject({ status: 201, body: { id: idOf(bytes), type, size: bytes.length } });
  expect(await api.attachment(idOf(bytes))).toEqual(bytes);
  const isShown = type.startsWith("image/");
  expect(Object.fromEntries((await api.owner.get(`attachments/${idOf(bytes)}`)).headers)).toMatchObject({
    "content-type": isShown ? type : "application/octet-stream",
    "content-disposition": expect.stringMatching(isShown ? /^inline/ : /^attachment/),
    "content-security-policy": expect.stringContaining("sandbox"),
    "x-content-type-options": "nosniff",
    "cache-control": "private, no-cache",
  });
});

test("a download has a safe name, and a kept copy is confirmed", async () => {
  const id = await api.attach("notes", '../a/"Schön"\r\n\u202e.txt');
  const { headers } = await api.owner.get(`attachments/${id}`);
  expect(headers.get("content-disposition")).toBe(
    `attachment; filename="_Sch_n_.txt"; filename*=UTF-8''_Sch%C3%B6n_.txt`,
  );
  const again = await api.owner.call("GET", `attachments/${id}`, undefined, { "if-none-match": headers.get("etag") });
  expect(again.status).toBe(304);
});

test("10 MiB is taken, and a byte more is not, packed or plain", async () => {
  const most = Buffer.alloc(10 * MIB);
  expect((await api.attachment(await api.attach(most))).equals(most)).toBe(true);
  const more = Buffer.alloc(10 * MIB + 1);
  expect((await api.agent.post("attachments", more)).status).toBe(413);
  expect((await api.agent.post("attachments", gzipSync(more), { "content-encoding": "gzip" })).status).toBe(413);
});

test.each(["utf8", "latin1", "utf16le"] as const)(
  "a text in %s is masked, under the id of what was sent",
  async (code) => {
    const start = `${code === "utf16le" ? "\uFEFF" : ""}Schön `;
    const sent = Buffer.from(`${start}${SECRET}\n`, code);
    expect(await api.attach(sent)).toBe(idOf(sent));
    expect((await api.attachment(idOf(sent))).toString(code)).toBe(`${start}[masked]\n`);
  },
);

test("another project's attachment is out of reach, also through a run that names it", async () => {
  const other = await addProject(server.url);
  const id = await other.attach(noisePng());
  const { runs } = await api.send(uniqueKey(), showing(id));
  const outsider = { ...server.ctx, caller: await callerByToken(server.ctx, AGENT_TOKEN) };
  expect(await readAttachment(outsider, id)).toBeNull();
  expect(await readAttachment(server.ctx, id, runs[0].id)).toBeNull();
  await api.owner.delete(`runs/${runs[0].id}`);
  expect(await areKept([id])).toEqual([true]);
  expect((await api.owner.delete(`projects/${other.project}`)).status).toBeLessThan(300);
  expect(await areKept([id])).toEqual([false]);
});

test("an attachment goes with the last run that names it, whichever came first", async () => {
  const files = Array.from({ length: 5 }, () => noisePng());
  const ids = files.map(idOf);
  const [shared, patch, asked, pushed, own] = ids;
  const [first, second] = [uniqueKey(), uniqueKey()];
  await api.attach(files[0]);
  await api.send(first, showing(shared), { type: "snapshot", tree: "t", patch }, { ...showing(own), type: "x_own" });
  await api.ask(first, { evidence: [{ attachment: asked }], push: { commits: [], patch: pushed } });
  await api.send(second, { type: "verdict", ok: true, evidence: [{ attachment: shared }] });
  for (const file of files.slice(1)) await api.attach(file);
  await api.owner.delete(`runs/${(await api.run(first)).id}`);
  expect(await areKept(ids)).toEqual([true, false, false, false, false]);
  await api.owner.delete(`runs/${(await api.run(second)).id}`);
  expect(await areKept([shared])).toEqual([false]);
});

test("files without words leave a run's ending as it is", async () => {
  const key = uniqueKey();
  await api.send(key, { type: "run.started", review: true }, { type: "run.finished", outcome: "succeeded" });
  server.pass(60_000);
  await api.send(key, { ...showing(await api.attach(noisePng())), text: "" });
  expect(await api.run(key)).toMatchObject({ state: "finished", review: { status: "ready" } });
});

test("an image in base64 becomes an attachment, in an event and in a request", async () => {
  const [key, large, small] = [uniqueKey(), noisePng(3000), noisePng()];
  const output = [{ type: "image", data: large.toString("base64") }];
  await api.send(key, { type: "tool.finished", tool: "screenshot", output });
  const [event] = await api.events(key);
  expect(event.evidence).toEqual([{ attachment: idOf(large) }]);
  expect(JSON.stringify(event)).not.toContain("iVBOR");
  expect((await api.attachment(idOf(large))).equals(large)).toBe(true);
  const url = `data:image/png;base64,${small.toString("base64")}`;
  const request = await api.ask(key, { evidence: [{ label: "Scan", url }] });
  expect(request.evidence).toEqual([{ label: "Scan", attachment: idOf(small) }]);
  expect(await api.attachment(idOf(small))).toEqual(small);
});

test("retention takes a run's attachments, and one that nothing names goes after a week", async () => {
  const brief = await addProject(server.url);
  await api.owner.call("PATCH", `projects/${brief.project}/settings`, { retentionDays: 1 });
  const ids = [await api.attach(noisePng()), await api.attach(noisePng()), await brief.attach(noisePng())];
  await api.send(uniqueKey(), showing(ids[0]));
  await brief.send("old", showing(ids[2]), { type: "run.finished", outcome: "succeeded" });
  server.pass(6 * DAY_MS);
  await server.sweep();
  expect(await areKept(ids)).toEqual([true, true, false]);
  server.pass(2 * DAY_MS);
  await server.sweep();
  expect(await areKept(ids)).toEqual([true, false, false]);
});

describe("with a quota of 100 KiB", async () => {
  const small = await serverForFile({ env: { LOOPWATCH_ATTACHMENTS_MIB: `${100 / 1024}` } });
  const patchOf = (tree) => `+${tree} \n`.repeat(6000);
  const shot = (image) => ({ type: "tool.finished", tool: "shot", output: image.toString("base64") });

  test("images stop at three quarters, and stop neither events nor diffs", async () => {
    const project = await addProject(small.url);
    const [first, second] = [noisePng(270), noisePng(100)];
    await project.send("run", shot(first), shot(second));
    expect(await areKept([first, second].map(idOf), project)).toEqual([true, false]);
    expect(await project.run("run")).toMatchObject({ toolCalls: 2 });
    expect(await project.agent.post("attachments", second)).toMatchObject({
      status: 413,
      body: { code: "quota_exceeded", detail: expect.stringContaining("LOOPWATCH_ATTACHMENTS_MIB") },
    });
    await project.attach(patchOf("a"));
    await project.attach(first);
    await (await addProject(small.url)).attach(noisePng(270));

    small.pass(8 * DAY_MS);
    await project.attach(second);
    expect(await areKept([first, second].map(idOf), project)).toEqual([false, true]);
  });

  test("a superseded patch gives way, unless it was reviewed", async () => {
    const project = await addProject(small.url);
    const ids = [];
    for (const tree of "bcdef") {
      small.pass(1000);
      ids.push(await project.attach(patchOf(tree)));
      const { runs } = await project.send("run", { type: "snapshot", tree, patch: ids.at(-1), files: [{ path: "a" }] });
      if (tree === "b") await project.owner.post(`runs/${runs[0].id}/review`, { outcome: "accepted", tree });
    }
    expect(await areKept(ids, project)).toEqual([true, false, true, true, true]);
    expect((await project.agent.post("attachments", "z\n".repeat(40_000))).status).toBe(413);
    expect(await areKept(ids, project)).toEqual([true, false, true, true, true]);
  });
});
