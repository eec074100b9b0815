import { expect, test } from "vitest";
import { Progress } from "./progress";

function shown(isTTY) {
  let text = "";
  const progress = new Progress([100, 300], { isTTY, write: (more) => (text += more) });
  progress.nextFile();
  progress.advance(100);
  return text;
}

test("a terminal shows the share of all bytes, and which file is being read", () => {
  expect(shown(true)).toContain("Importing: 50%, 2 of 2 files");
});

test("a log gets no progress lines", () => {
  expect(shown(false)).toBe("");
});
