import { expect, test } from "vitest";
import { readEvents } from "./read-events";

const events = [
  { type: "message", text: "café 🙂" },
  { type: "heartbeat", x_nested: { list: [1] } },
];
const lines = events.map((event) => JSON.stringify(event));

async function read(input, chunkBytes = 7) {
  const bytes = Buffer.from(input);
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  const entries = [];
  for await (const some of readEvents(chunks())) entries.push(...some);
  return entries;
}

test.each([
  ["JSON Lines", lines.join("\n")],
  ["a BOM, CRLF and blank lines", `\uFEFF\r\n${lines.join("\r\n\r\n")}\r\n`],
  ["carriage returns alone", lines.join("\r")],
  ["an array", JSON.stringify(events)],
  ["an indented array", JSON.stringify(events, null, 2)],
  ["an array with an item a line", `[\n${lines.join(",\n")}\n]`],
  ["indented objects in a row", events.map((event) => JSON.stringify(event, null, 2)).join("\n")],
  ["UTF-16", Buffer.from(`\uFEFF${lines.join("\r\n")}`, "utf16le")],
])("reads %s", async (_name, input) => {
  expect((await read(input)).map((entry) => entry.value)).toEqual(events);
});

test.each([0, 1, 2])("loses only a torn line, and names it, at index %i", async (index) => {
  const entries = await read(lines.toSpliced(index, 0, '{"type": "mess').join("\n"));
  expect(entries.filter((entry) => entry.value).map((entry) => entry.value)).toEqual(events);
  expect(entries.filter((entry) => entry.error).map((entry) => entry.where)).toEqual([`Line ${index + 1}`]);
});

test("gives one error for a broken document", async () => {
  expect(await read('{\n  "type": "heartbeat",\n}')).toEqual([{ where: "The input", error: expect.any(String) }]);
});
