import { expect, test } from "vitest";
import { entryHash, GENESIS } from "@/lib/protocol/audit-chain";
import { sha256 } from "@/lib/text/hash";
import { AbridgedChain } from "./abridge";

function entryWith(changes: object) {
  const said = { at: "2026-01-01T00:00:00.000Z", action: "run.closed", actor: "server", subject: "run", detail: {} };
  const fields = { ...said, seq: 1, detailDigest: sha256("{}"), previous: GENESIS, ...changes };
  return { ...fields, hash: entryHash(fields) };
}

test("an entry with nothing hidden before it stays as it is", () => {
  expect(new AbridgedChain().next(entryWith({}), true)).toEqual([entryWith({})]);
});

test.each([
  ["a changed field", { ...entryWith({}), actor: "person:other" }],
  ["a changed detail", entryWith({ detail: { project: "other" } })],
  ["a gap", entryWith({ seq: 2 })],
  ["another entry before it", entryWith({ previous: sha256("other") })],
])("an entry with %s is not chained anew, hidden or not", (_name, entry) => {
  for (const isVisible of [true, false]) expect(() => new AbridgedChain().next(entry, isVisible)).toThrow("not intact");
});
