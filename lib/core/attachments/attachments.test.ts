import { expect, test } from "vitest";
import { maskSecrets } from "@/lib/text/secrets";
import { idOf, noisePng } from "@/tests/support/png";
import { imageEvidence, takeImages } from "./inline-images";
import { maskedPieces } from "./mask";

const png = noisePng();
const [data, id] = [png.toString("base64"), idOf(png)];
const url = `data:image/png;base64,${data}`;

test.each([
  ["Anthropic's block", [{ type: "image", source: { type: "base64", data } }]],
  ["Gemini's part", { inlineData: { mimeType: "image/png", data } }],
  ["OpenAI's block", [{ type: "input_image", image_url: url }]],
  ["JSON in a text", JSON.stringify([{ type: "image", data }])],
  ["Markdown", `Before ![shot](${url}) after`],
  ["wrapped lines", `${data.replace(/.{76}/g, "$&\n")}`],
  ["the same one twice", [url, data]],
])("an image is taken out of %s", (_, output) => {
  const { event, images } = takeImages({ input: { path: "/tmp/scan.png" }, output });
  expect(images).toEqual([{ id, name: "scan.png", bytes: png }]);
  expect(event).toMatchObject({ evidence: [{ label: "scan.png", attachment: id }] });
  expect(JSON.stringify(event)).toContain(`[image ${id.slice(0, 8)}]`);
  expect(JSON.stringify(event)).not.toContain(data.slice(80, 120));
});

test.each([
  ["a command that holds one", { input: { command: `echo '${url}' > a.txt` } }],
  ["a path that begins as a JPEG does", { output: "/9j/notes/about/the/build/of/last/night.md" }],
  ["a sound", { output: Buffer.from(`RIFF....WAVE${"x".repeat(60)}`).toString("base64") }],
  ["other base64", { output: Buffer.from("x".repeat(99)).toString("base64") }],
])("%s is left as it is", (_, event) => {
  expect(takeImages(event)).toEqual({ event, images: [] });
});

test("a reader's images join the links that an event has", () => {
  const link = { url: "https://example.com" };
  const { event } = takeImages({ evidence: [link, ...imageEvidence([{ text: "Taken" }, { data }])] });
  expect(event.evidence).toEqual([link, { attachment: id }]);
});

test("a long text is masked in pieces as it would be at once, with a key across the first cut", () => {
  const key = `-----BEGIN PRIVATE KEY-----\n${"MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n".repeat(25)}-----END PRIVATE KEY-----\n`;
  const text = `${"log line.\n".repeat(25_550)}${key}${"log line.\n".repeat(9000)}`;
  const pieces = [...maskedPieces(Buffer.from(text))];
  expect(pieces.length).toBeGreaterThan(1);
  expect(String(Buffer.concat(pieces)) === maskSecrets(text)).toBe(true);
  expect(Buffer.concat(pieces).includes("MIIEvQ")).toBe(false);
});
