import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import zlib from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { claudeCodeRecords } from "@/lib/harnesses/claude-code/fixtures";
import { codexRecords } from "@/lib/harnesses/codex/fixtures";
import { loadFormats } from "@/lib/harnesses/load-formats";
import { inputTokens, ofType } from "@/lib/harnesses/shared/transcripts/example";
import { findFiles } from "./find-files";
import { readInput, recognise } from "./read-input";

const formats = await loadFormats();
const root = fs.mkdtempSync(path.join(os.tmpdir(), "loopwatch-read-"));
afterAll(() => fs.rmSync(root, { recursive: true }));

const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Reads the first of these files, in a folder that holds them all. */
async function readFirst(files: Record<string, string | Buffer>) {
  const folder = fs.mkdtempSync(path.join(root, "files-"));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  const said: string[] = [];
  const say = (line: string) => void said.push(line);
  const input = findFiles([folder], formats, say).find((one) => one.path.endsWith(Object.keys(files)[0]));
  const events = [];
  const listeners = { onBytes() {}, onNote: say, onFault: say };
  for await (const event of readInput(input, await recognise(input, formats), listeners)) events.push(event);
  return { events, said };
}

test("rows that share a line are all read, and a torn one among them is named", async () => {
  const [first, ...rest] = claudeCodeRecords("s");
  const { events, said } = await readFirst({ "a.jsonl": `${lines([first])}${lines(rest).replaceAll("\n", "")}{"ty\n` });
  expect(events).toEqual((await readFirst({ "a.jsonl": lines([first, ...rest]) })).events);
  expect(said).toEqual([expect.stringContaining("line 2")]);
});

test("zstd is read where Node has it, and otherwise the message says what to do", async () => {
  const text = lines(claudeCodeRecords("s"));
  const { zstdCompressSync } = zlib as { zstdCompressSync?: (text: string) => Buffer };
  const reading = readFirst({ "a.zst": zstdCompressSync?.(text) ?? Buffer.from("28b52ffd00", "hex") });
  if (zstdCompressSync) expect(await reading).toEqual(await readFirst({ "a.gz": zlib.gzipSync(text) }));
  else await expect(reading).rejects.toThrow("Use Node 22.15 or later");
});

test("a fork leaves out what it copied from its original, or says that it could not", async () => {
  const original = codexRecords("old");
  const own = { type: "token_usage_record", payload: { response_id: "r3", usage: { input_tokens: 50 } } };
  const fork = lines([{ type: "session_meta", payload: { id: "new", forked_from_id: "old" } }, ...original, own]);
  const { events } = await readFirst({ "1/fork.jsonl": fork, "2/original.jsonl": lines(original) });
  expect([inputTokens(events), ofType(events, "tool.started")]).toEqual([[50], []]);
  expect((await readFirst({ "fork.jsonl": fork })).said).toEqual([
    expect.stringContaining("forked from was not found"),
  ]);
});

test("a stream is read past the warnings that were saved with it", async () => {
  const stream = lines([{ type: "thread.started", thread_id: "s" }, { type: "turn.completed" }]);
  const { events, said } = await readFirst({ "out.log": "A warning\n".repeat(6) + stream });
  expect([events.at(-1).type, said[0]]).toEqual(["run.finished", expect.stringContaining("line 1")]);
});
