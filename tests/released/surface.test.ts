import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { losses } from "../../scripts/release/losses";
import { currentSurface, RELEASES } from "../../scripts/release/surface";
import { ROOT } from "../support/process";

const now = currentSurface();

test.each(fs.readdirSync(RELEASES))("nothing that version %s offered is lost", (version) => {
  const released = JSON.parse(fs.readFileSync(path.join(RELEASES, version, "surface.json"), "utf8"));
  expect(released.commands).toContain("loopwatch audit verify");
  expect(losses(released, now)).toEqual([]);
});

test("the journal lists every migration, in the order of their numbers and times", () => {
  const folder = path.join(ROOT, "db", "migrations");
  const { entries } = JSON.parse(fs.readFileSync(path.join(folder, "meta", "_journal.json"), "utf8"));
  const files = fs.readdirSync(folder).filter((name) => name.endsWith(".sql"));
  expect(entries.map(({ tag }) => `${tag}.sql`)).toEqual(files.sort());
  expect(entries.map(({ idx, tag }) => [idx, Number.parseInt(tag, 10)])).toEqual(files.map((_, n) => [n, n]));
  const times = entries.map(({ when }) => when);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});
