import { expect, test } from "vitest";
import { folderCycles, importsIn } from "./folder-cycles";
import { serverFaults } from "./server-rules";

const sourcesOf = (files) => new Map(Object.entries(files));

test.each([
  ["two folders", 1, { "lib/a/x.ts": 'import "../b/y"', "lib/b/y.ts": 'import { x } from "@/lib/a/x"' }],
  [
    "two folders, through different files",
    1,
    { "lib/a/x.ts": 'import "../b/y"', "lib/b/y.ts": "", "lib/b/z.ts": 'import "../a/w"', "lib/a/w.ts": "" },
  ],
  [
    "types alone",
    1,
    { "lib/a/x.ts": 'import type { Y } from "../b/y"', "lib/b/y.ts": 'export type { X } from "../a/x"' },
  ],
  ["a dynamic import", 1, { "cli/a/x.ts": 'await import("../b")', "cli/b/index.ts": 'import "../a/x"' }],
  [
    "their subfolders",
    1,
    {
      "lib/a/c/x.ts": 'import "@/lib/b/d/y"',
      "lib/b/d/y.ts": "",
      "lib/b/e/z.ts": 'import "@/lib/a/f/w"',
      "lib/a/f/w.ts": "",
    },
  ],
  [
    "a folder and its own subfolder",
    1,
    { "lib/a/x.ts": 'import "./b/y"', "lib/a/b/y.ts": 'import "../z"', "lib/a/z.ts": "" },
  ],
  [
    "db between two folders of lib",
    0,
    { "lib/server/x.ts": 'import "@/db/y"', "db/y.ts": 'import "@/lib/core/z"', "lib/core/z.ts": "" },
  ],
  ["files of one folder", 0, { "lib/a/x.ts": 'import "./y"', "lib/a/y.ts": 'import "./x"' }],
])("imports among %s make %i cycles", (_name, cycles, files) => {
  expect(folderCycles(importsIn(sourcesOf(files)))).toHaveLength(cycles);
});

const SCHEMA = {
  "db/schema/all.ts": 'export const runs = loopwatch.table("runs"); export const people = loopwatch.table("people")',
};
const inServer = (code) => ({ "lib/server/a/x.ts": code });

test.each([
  [inServer("const shared = globalThis;"), "uses globalThis"],
  [inServer("const shared = global as object;"), "uses globalThis"],
  [inServer("const listen: FoldListener = async (tx) => tx.db.select().from(runs)"), "listen reads"],
  [inServer("function joined(db: Db) { db.select().from(people).innerJoin(runs) }"), "joined reads"],
  [inServer("const now = Date.now();"), "reads the machine's clock"],
  [
    { ...inServer("db.update(runs)"), "lib/server/b/y.ts": "sql`insert into $" + "{runs}`" },
    "written by lib/server/a and lib/server/b",
  ],
  [inServer("function list(ctx: Context) { ctx.db.select().from(runs) }"), "list reads a project's data"],
  [inServer("const raw = (tx: Tx<Person>) => sql`select from $" + "{runs}`"), "raw reads a project's data"],
  [inServer("function two(ctx: Context) { db.from(runs).where(projectInScope(ctx)); db.$count(runs) }"), "two reads"],
])("%j is a fault", (files, fault) => {
  expect(serverFaults(sourcesOf({ ...SCHEMA, ...files }))).toEqual([expect.stringContaining(fault)]);
});

test.each([
  "function list(ctx: Context) { ctx.db.select().from(runs).where(projectInScope(ctx, runs.projectId)) }",
  "function sweep(ctx: ServerContext) { ctx.db.select().from(runs) }",
  "function everyone(ctx: Context) { ctx.db.select().from(people) }",
  "const date = new Date(ctx.clock.now());",
])("%s is no fault", (code) => {
  expect(serverFaults(sourcesOf({ ...SCHEMA, ...inServer(code) }))).toEqual([]);
});
