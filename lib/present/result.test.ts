import { expect, test } from "vitest";
import { firstSentence, lastQuestion, plainPreview } from "./result";

test.each([
  ["## Summary\n\nCoupons now apply at **checkout**. They never go below zero.", "Coupons now apply at checkout."],
  ["Done! `total()` takes a coupon.", "`total()` takes a coupon."],
  [
    "Perfect! All 12 tests pass. Here's a summary of the changes:\n\n**Files:**\n\n1. Moved the parser",
    "Moved the parser",
  ],
  ["**Summary:** dates are in UTC, e.g. in `a. b`. More.", "dates are in UTC, e.g. in `a. b`."],
  ["```\nnpm test\n```\n- ✅ Fixed [the cart](/home/ann/shop/src/cart.ts)", "Fixed the cart"],
  ["Wrote /home/ann/code/shop/src/cart.ts today.", "Wrote …/src/cart.ts today."],
  ["Totals are rounded\nonce, at the end. Twice was wrong.", "Totals are rounded once, at the end."],
  ["Renamed snake_case_name and `**kwargs`, **twice**:", "Renamed snake_case_name and `**kwargs`, twice."],
  ["**`total()`** rounds [`sum`](https://example.com).", "`total()` rounds `sum`."],
  ["3 tests still fail. I could not find why.", "3 tests still fail."],
  ["Not all tests pass. The cart is done.", "Not all tests pass."],
  ["-5 is now refused.", "-5 is now refused."],
  ["Done. All tests pass.", "All tests pass."],
  ["Done!", "Done!"],
  ["# Tax by country", "Tax by country"],
  ["税を追加しました。テストも。", "税を追加しました。"],
  ["", null],
])("%j gives %j", (markdown, sentence) => expect(firstSentence(markdown)).toBe(sentence));

test("a cut closes the code that it falls in", () => {
  expect(firstSentence(`Ran \`${"x".repeat(300)}\` once.`)).toMatch(/^Ran `x+…`$/);
});

test("an agent that has stopped is quoted by its question", () => {
  expect(lastQuestion("I added the column.\n\nShall I **drop** the old one?")).toBe("Shall I drop the old one?");
  expect(lastQuestion("Done. I added the column.")).toBe("I added the column.");
});

test.each([
  "Ignored src/**/*.ts and **/dist/** in the build.",
  "Deleted *cache* and _site and then build_ too.",
  "Called handlers[0](event) in [slug](edit)/page.tsx.",
  "Kept a.c~~ and 2**8.",
])("%s loses no character", (text) => {
  expect([firstSentence(text), plainPreview(text)]).toEqual([text, text]);
});

test("a preview has no marks", () => {
  expect(plainPreview("## Summary\n\n**VAT** is in `tax.ts`.\n### Next\n*Try it now.*")).toBe(
    "VAT is in tax.ts.\nNext\nTry it now.",
  );
});
