import { generateKeyPairSync, sign } from "node:crypto";
import { sql } from "drizzle-orm";
import { beforeAll, describe, expect, test } from "vitest";
import { rootCause } from "@/db/errors";
import { entryHash } from "@/lib/protocol/audit-chain";
import { signedBytes } from "@/lib/protocol/audit-export";
import { apiOf } from "../support/api";
import { exportOf } from "../support/audit";
import { onPostgres, serverForFile, serverForTest } from "../support/in-process/server";
import { verifyText } from "../support/in-process/verify";
import { OWNER } from "../support/server";

const server = await serverForFile();
const { api } = server;

/** An export: the first owner, five decisions, and the head. */
let lines: string[];

beforeAll(async () => {
  for (const n of [2, 3, 4, 5, 6]) {
    const action = { tool: "Bash", input: { command: 'echo "é😀\u2028\\"', 10: 1e21, 2: "\0" } };
    await api.decide((await api.ask("run", { title: `Push ${n}?`, action })).id, {
      outcome: "approved",
      shown: ["3 tests fail"],
    });
  }
  lines = (await exportOf(server.url)).trimEnd().split("\n");
});

const line = (n: number) => lines[n - 1] ?? "";
const pick = (...numbers: number[]) => numbers.map(line);
const edit = (n: number, change: (line: string) => string) =>
  lines.map((one, index) => (index === n - 1 ? change(one) : one));
const set = (n: number, fields: object) => edit(n, (one) => JSON.stringify({ ...JSON.parse(one), ...fields }));
const rehashed = (n: number) =>
  set(n, { actor: "server", hash: entryHash({ ...JSON.parse(line(n)), actor: "server" }) });

test("an export reads as it is, and verifies with no server", async () => {
  expect(JSON.parse(line(3))).toMatchObject({
    seq: 3,
    action: "request.decided",
    detail: { by: { email: OWNER.email }, shown: { request: { title: "Push 3?" }, screen: ["3 tests fail"] } },
  });
  expect(await verifyText(`\uFEFF${lines.join("\r\n")}\r\n\r\n`)).toMatchObject({
    code: 0,
    said: expect.stringContaining("Intact: 6 entries"),
  });
});

test.each([
  ["UTF-16", () => Buffer.from(`\uFEFF${lines.join("\r\n")}`, "utf16le")],
  ["big-endian UTF-16", () => Buffer.from(`\uFEFF${lines.join("\n")}`, "utf16le").swap16()],
  ["lines that end in CR", () => lines.join("\r")],
])("an export saved as %s verifies", async (_name, saved) => {
  expect((await verifyText(saved())).code).toBe(0);
});

test.each([
  ["a saved error reply", () => ['{"code":"unauthorized"}'], "No line is an entry"],
  ["a mangled first line", () => edit(1, (one) => one.slice(1)), "Entry 1 was changed"],
  ["a changed entry", () => set(3, { actor: "server" }), "Entry 3 was changed"],
  ["a changed number", () => set(3, { seq: 9 }), "Entry 3 was changed"],
  ["a changed entry with a new hash", () => rehashed(3), "Entry 3 was changed"],
  ["a changed last entry with a new hash", () => rehashed(6), "Entry 6 was changed"],
  ["a changed detail", () => edit(4, (one) => one.replace("approved", "rejected")), "Entry 4 was changed"],
  ["a stripped detail", () => set(4, { detail: undefined }), "Entry 4 was changed: its detail was removed"],
  ["an added field", () => set(2, { note: "Signed off" }), "Entry 2 was changed"],
  [
    "a repeated key",
    () => edit(2, (one) => one.replace('"outcome"', '"outcome":"rejected","outcome"')),
    "Entry 2 was changed",
  ],
  ["a mangled line", () => edit(5, (one) => one.slice(1)), "Entry 5 was changed"],
  ["a removed entry", () => pick(1, 2, 4, 5, 6, 7), "Entry 3 was removed"],
  ["a removed first entry", () => pick(2, 3, 4, 5, 6, 7), "Entry 1 was removed"],
  ["reordered entries", () => pick(1, 2, 4, 3, 5, 6, 7), "Entry 3 was moved"],
  ["a repeated entry", () => pick(1, 2, 2, 3, 4, 5, 6, 7), "Entry 2 was moved or repeated"],
  ["cut-off entries under the head", () => pick(1, 2, 3, 4, 7), "The end is missing: entry 5"],
  ["a file cut in a line", () => [...pick(1, 2, 3), line(4).slice(0, 50)], "stops after entry 3"],
  ["a missing head", () => pick(1, 2, 3, 4, 5, 6), "head is missing"],
  ["an empty file", () => [], "head is missing"],
  ["a line after the head", () => pick(1, 2, 3, 4, 5, 6, 7, 6), "goes on after the head"],
  [
    "a head fitted to a cut",
    () => [
      ...pick(1, 2),
      JSON.stringify({ head: { ...JSON.parse(line(7)).head, entries: 2, hash: JSON.parse(line(2)).hash } }),
    ],
    "signature does not match",
  ],
])("verify names %s", async (_name, tamper, said) => {
  expect(await verifyText(tamper().join("\n"))).toEqual({ code: 1, said: expect.stringContaining(said) });
});

test("a shortened log under someone else's signature fails against the pinned key or an earlier head", async () => {
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  const claim = { entries: 2, hash: JSON.parse(line(2)).hash, at: new Date().toISOString() };
  const head = {
    ...claim,
    publicKey: publicKey.export({ type: "spki", format: "der" }).subarray(-32).toString("hex"),
    signature: sign(null, signedBytes(claim), privateKey).toString("hex"),
  };
  const forged = [...pick(1, 2), JSON.stringify({ head })].join("\n");
  const key = ["--key", (await api.owner.get("audit/key")).body.publicKey];
  const earlier = ["--includes", JSON.parse(line(7)).head.hash];
  expect((await verifyText(forged)).code).toBe(0);
  expect(await verifyText(forged, ...key)).toEqual({ code: 1, said: expect.stringContaining("another key") });
  expect(await verifyText(forged, ...earlier)).toEqual({ code: 1, said: expect.stringContaining("rewritten") });

  await api.owner.post("projects", { name: "later" });
  expect((await verifyText(await exportOf(server.url), ...key, ...earlier)).code).toBe(0);
});

test("the list is paged, newest first, in sentences", async () => {
  const first = (await api.owner.get("audit?action=request&limit=3")).body;
  const second = (await api.owner.get(`audit?action=request.decided&limit=3&cursor=${first.next}`)).body;
  expect([...first.items, ...second.items].map(({ summary }) => summary)).toEqual(
    [6, 5, 4, 3, 2].map((n) => `${OWNER.email} approved “Push ${n}?” in the run “run”.`),
  );
  expect(second.next).toBeNull();
});

describe("the database", () => {
  const run = (statement: string) => server.query(sql.raw(statement));

  test.runIf(onPostgres)("writers on two servers make one chain, under one key", async () => {
    const second = await serverForTest({ databaseUrl: server.databaseUrl });
    const before = (await api.owner.get("audit?limit=1")).body.items[0].seq;
    const writes = Array.from({ length: 220 }, (_, n) =>
      apiOf(n % 2 ? second.url : server.url).owner.post("tokens", { name: `${n}` }),
    );
    const meanwhile = exportOf(server.url);
    expect(new Set((await Promise.all(writes)).map(({ status }) => status))).toEqual(new Set([201]));
    const key = ["--key", JSON.parse(line(7)).head.publicKey];
    expect((await verifyText(await meanwhile, ...key)).code).toBe(0);
    expect((await verifyText(await exportOf(second.url), ...key)).said).toContain(`Intact: ${before + 220} entries`);
  });

  test.each([
    "update loopwatch.audit_entries set actor = 'server'",
    "delete from loopwatch.audit_entries where seq = 6",
    "truncate loopwatch.audit_entries cascade",
    "update loopwatch.audit_details set detail = '{}'",
  ])("refuses to %s", async (statement) => {
    expect(rootCause(await run(statement).catch((error) => error)).message).toContain("append-only");
  });

  test("a change that cannot be audited is not made", async () => {
    await run("alter table loopwatch.audit_entries add check (action <> 'project.deleted')");
    expect((await api.owner.delete("projects/default")).status).toBe(500);
    expect(server.takeErrors()).toEqual([expect.stringContaining("A request failed")]);
    expect(await api.run("run")).toBeDefined();
  });

  test("a detail that was deleted or replaced in the database shows in the next export", async () => {
    await run("delete from loopwatch.audit_details where seq = 5");
    expect((await verifyText(await exportOf(server.url))).said).toContain(
      "Entry 5 was changed: its detail was removed",
    );
    await run("insert into loopwatch.audit_details (seq, detail) values (5, 'not even JSON')");
    expect((await verifyText(await exportOf(server.url))).said).toContain(
      "Entry 5 was changed: its detail does not match",
    );
  });
});
