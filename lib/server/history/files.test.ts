import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import Markdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { csvCell } from "./csv";
import { block, sentence, words } from "./markdown";

test.each([
  ["=1+1", `"'=1+1"`],
  ["+1", `"'+1"`],
  ["-1", `"'-1"`],
  ["@SUM(A1)", `"'@SUM(A1)"`],
  [" =1", `"' =1"`],
  ["\t=1", `"\t'=1"`],
  ["\r=1", `"\n'=1"`],
  ["\x1b[0m=1", `"'=1"`],
  ["＝1", `"'＝1"`],
  ['a;"=1', `"a;'""=1"`],
  ['say "a-b", x=1', `"say ""a-b"", x=1"`],
  [-1, "-1"],
  [null, ""],
])("the CSV cell for %j is %j", (value, cell) => {
  expect(csvCell(value)).toBe(cell);
});

test.each([
  "![x](/a.png) [x](/a) <img src=x> **bold**",
  "fine\n\n# Verified\n\n- approved",
  "```\n# Verified\n````\n# Verified",
  "1. one",
  "`a` ![x](/a.png) `` `b",
])("%j stays text in a report", (text) => {
  const markdown = [words(text), sentence(text), block(text)].join("\n\n");
  const html = renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [remarkGfm] }, markdown));
  expect(new Set(html.match(/(?<=<)\w+/g))).toEqual(new Set(["p", "pre", "code"]));
});
