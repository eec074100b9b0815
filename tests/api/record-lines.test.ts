import { type SQL, sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { toJson } from "@/db/schema/base";
import { records } from "@/db/sql";
import { serverForFile } from "../support/in-process/server";

const server = await serverForFile();

const COLUMNS = `"someText" text, body json, at float8, yes bool, moment timestamptz`;
const TEXTS = [
  "",
  " ",
  "plain",
  '"',
  '"quoted"',
  'a"b',
  "\\",
  "\\n",
  "a\tb\nc\r",
  "end\n",
  "null",
  "é😀",
  "\0",
  "\ud83d",
];
const read = (from: SQL) => server.query(sql`select "someText", body::text, at, yes, moment::text from ${from}`);

test("rows reach the database as they would in JSON, whatever their texts hold", async () => {
  const rows = [
    {},
    ...TEXTS.flatMap((text) => [{ someText: text, body: text }, { body: { [text]: [text], z: 1, a: null } }]),
    ...[0, -1.5, 1e21, 1798746304839.0005, Number.NaN].map((at) => ({ at, body: at, someText: at })),
    { yes: false, body: false, moment: new Date(5) },
    { someText: null, body: null, yes: true, moment: "2026-01-02T03:04:05.678Z" },
    {},
  ];
  const found = await read(records(rows, "row", COLUMNS));
  expect(found).toHaveLength(rows.length);
  expect([...found]).toEqual([
    ...(await read(sql`json_to_recordset(${toJson(rows)}::text::json) as row(${sql.raw(COLUMNS)})`)),
  ]);
  expect(await read(records([], "row", COLUMNS))).toHaveLength(0);
});
