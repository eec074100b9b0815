import fc from "fast-check";
import { expect, test } from "vitest";
import { parseValue, splitterFor } from "./split";

function split(text, size = text.length) {
  const splitter = splitterFor(text);
  const pieces = [];
  for (let from = 0; from < text.length; from += size) pieces.push(...splitter.push(text.slice(from, from + size)));
  return [...pieces, ...splitter.end()];
}

const records = fc.array(fc.record({ text: fc.string(), value: fc.jsonValue({ maxDepth: 2 }) }), { minLength: 1 });

test.each([
  ["JSON Lines", (all) => all.map((one) => JSON.stringify(one)).join("\n\n")],
  ["an array on one line", (all) => JSON.stringify(all)],
  ["an indented array", (all) => JSON.stringify(all, null, 2)],
  ["indented objects in a row", (all) => all.map((one) => JSON.stringify(one, null, 2)).join("\n")],
])("%s gives the same records wherever the text is cut", (_name, write) => {
  const property = fc.property(records, fc.integer({ min: 1, max: 40 }), (all, size) => {
    expect(split(write(all), size).map(({ text }) => JSON.parse(text))).toEqual(JSON.parse(JSON.stringify(all)));
  });
  fc.assert(property, { seed: 6 });
});

test("a torn first line leaves the other lines whole", () => {
  expect(split('xt": "half"}\n{"a": 1}\n').at(-1)).toEqual({ line: 2, text: '{"a": 1}' });
});

test("an array that is cut off keeps its whole items", () => {
  expect(split('[\n{"a": "}"},\n{"b": ')).toEqual([
    { line: 2, text: '{"a": "}"}' },
    { line: 3, text: '{"b": ' },
  ]);
});

test("Python's NaN and Infinity are read as null, and stay as they are inside a text", () => {
  expect(parseValue('{"a": "\\" NaN", "b": [NaN, -Infinity]}')).toEqual({ a: '" NaN', b: [null, null] });
});
