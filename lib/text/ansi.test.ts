import { expect, test } from "vitest";
import { stripAnsi } from "./ansi";

test.each([
  ["colours", "\x1b[1;31mred\x1b[0m \x1b[38:5:2mgreen\x1b[m", "red green"],
  ["cursor moves", "\x1b[?25l\x1b[2K\x1b7done\x1b8", "done"],
  ["a link", "\x1b]8;;https://example.com\x1b\\docs\x1b]8;;\x07", "docs"],
  ["a character set", "\x1b(Bplain", "plain"],
  ["nothing of the lines after an unfinished title", "\x1b]0;title\n1 failed\x07", "\x1b]0;title\n1 failed\x07"],
])("strips %s", (_name, text, plain) => {
  expect(stripAnsi(text)).toBe(plain);
});
