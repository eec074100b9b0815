import { expect, test } from "vitest";
import { decodeStream, decodeText, encodingHint } from "./decode";

const TEXT = '{"text":"<meta charset=\'koi8-r\'> café 🙂"}\n';
const XML = '<?xml version="1.0" encoding="ISO-8859-1"?><a>é</a>';
const utf16 = (text) => Buffer.from(text, "utf16le");

async function join(source) {
  let text = "";
  for await (const piece of decodeStream(source)) text += piece;
  return text;
}

async function* byteByByte(bytes) {
  for (const byte of bytes) yield Buffer.of(byte);
}

test.each([
  ["UTF-8", Buffer.from(TEXT), TEXT],
  ["UTF-8 with a BOM", Buffer.from(`\uFEFF${TEXT}`), TEXT],
  ["UTF-16 LE", utf16(`\uFEFF${TEXT}`), TEXT],
  ["UTF-16 BE", utf16(`\uFEFF${TEXT}`).swap16(), TEXT],
  ["XML in UTF-16 with no BOM", utf16(XML), XML],
  ["XML in UTF-8, whatever it declares", Buffer.from(XML), XML],
  ["a byte that is not UTF-8", Buffer.from("caf\xe9!", "latin1"), "caf\uFFFD!"],
  ["less than is sniffed", Buffer.from("{}"), "{}"],
  ["nothing", Buffer.alloc(0), ""],
])("reads %s, whole and as a stream", async (_name, bytes, text) => {
  expect(decodeText(bytes)).toBe(text);
  expect(await join(byteByByte(bytes))).toBe(text);
});

test("a stream's failure reaches its reader", async () => {
  async function* failing() {
    yield Buffer.from(TEXT);
    throw new Error("disk gone");
  }
  await expect(join(failing())).rejects.toThrow("disk gone");
});

test("UTF-16 with no BOM is named as the cause", () => {
  expect(encodingHint(decodeText(utf16(TEXT)))).toContain("byte order mark");
  expect(encodingHint(TEXT)).toBeNull();
});
