import { expect, test } from "vitest";
import { canonicalJson } from "./json";

test("canonical JSON writes every character as JSON does, in keys and in values", () => {
  const characters = Array.from({ length: 256 }, (_, code) => String.fromCharCode(code));
  for (const text of [...characters, "", "\ud83d", "😀"])
    expect(canonicalJson({ [text]: [text] })).toBe(JSON.stringify({ [text]: [text] }));
});
