import { expect, test } from "vitest";
import { wordsToIndex } from "./search-words";

test("a text has the same words whether or not it is all ASCII", () => {
  const everyCharacter = Array.from({ length: 128 }, (_, code) => `A${String.fromCharCode(code)}1`).join(" ");
  const text = `${everyCharacter} src/Auth_login.ts ${"x".repeat(70)} https://example.com/pull/12.`;
  const words = wordsToIndex(text);
  expect(words).toEqual(wordsToIndex(`${text} …`));
  expect(words).toEqual(expect.arrayContaining(["auth", "login", "x".repeat(64), "https://example.com/pull/12"]));
});
