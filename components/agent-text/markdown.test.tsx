import fc from "fast-check";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./markdown";

const render = (text: string) =>
  renderToStaticMarkup(<Markdown>{text}</Markdown>).replace(/^<div class="markdown">|<\/div>$| class="[^"]*"/g, "");
const visible = (html: string) => html.replace(/<[^>]*>|\s/g, "");
const shown = (text: string) => visible(render(text));
const sent = (text: string) => visible(renderToStaticMarkup(<p>{text}</p>));

test.each([
  String.raw`src/__init__.py, build/*.o and dist/*.js in C:\repo\_old`,
  "__init__.py and __main__.py",
  "Remove __pycache__ first",
  "**/*.ts and src/**",
  "**/node_modules/** only",
  "src/**/*.test.ts and lib/**/*.js",
  "*.test.* and *_spec*",
  "test_*.py and conf_*.py",
  "_build/ and out/_tmp_",
  "~/a and b~ or ~/.ssh and x.c~",
  String.raw`\\host\share\.git and find -exec rm {} \;`,
  "C:\\one\\\nC:\\two",
  "2*3*4, count(*) and sum(*)",
  'Allow "*" or "*"',
  "handlers[0](event)",
  "Delete *cache* and __MACOSX__",
  "Delete _site and then build_",
  "[slug](edit)/page.tsx",
  "f(**a, b**) ~~old~~ &amp; <a:b> ![a](b.png)",
  "[a]: b\n---",
  "**.env** and **dist/**",
  "> out.txt",
])("%s is shown as sent", (text) => {
  expect(render(text)).toBe(renderToStaticMarkup(<p>{text}</p>));
});

test.each([
  "3. three\n7. seven\n007) bond",
  "+ added\n- removed\n* * * * * cron",
  "```rm -rf build\nls\n```",
  "~~~^^^\nTypeError",
  "| a |\n|---|\n| ls | wc |",
  '[a](https://example.com "title")',
  "## Issue #",
  "> shop@1.0.0 test\n> vitest run **/*.ts",
])("%j loses no character", (text) => {
  expect(shown(text)).toBe(sent(text));
});

test.each([
  ["**Why:** it is **very slow**.", "<p><strong>Why:</strong> it is <strong>very slow</strong>.</p>"],
  ["**Tests** pass, **lint**: no", "<p><strong>Tests</strong> pass, <strong>lint</strong>: no</p>"],
  ["Do **not** push", "<p>Do <strong>not</strong> push</p>"],
  ["**src/cart.ts**: rounds", "<p><strong>src/cart.ts</strong>: rounds</p>"],
  ["*Note: it is slow.*", "<p><em>Note: it is slow.</em></p>"],
  ["> Totals are rounded once", "<blockquote>\n<p>Totals are rounded once</p>\n</blockquote>"],
  ["**Delete build/*.o now**", "<p><strong>Delete build/*.o now</strong></p>"],
  ["这是**重点**内容", "<p>这是<strong>重点</strong>内容</p>"],
  ["## Plan\n```sh\nls *\n```", "<p>Plan</p>\n<pre><code>ls *\n</code></pre>"],
  ["* `a\\_b/*.o`", "<ul>\n<li><span>*</span><div>\n<p><code>a\\_b/*.o</code></p>\n</div></li>\n</ul>"],
  ["| a |\n|-|", "<table><thead><tr><th>a</th></tr></thead></table>"],
  ["[PR](https://example.com)", expect.stringMatching(/^<p><a href="https:\/\/example.com\/".*>PR<\/a><\/p>$/)],
])("%j is still Markdown", (text, html) => {
  expect(render(text)).toEqual(html);
});

const PIECES = [
  ...'*_~[]()<>!\\/.:+-=&;^"@ \n\t',
  ...[
    "a",
    "Word",
    "__",
    "~~",
    "~~~",
    "](",
    "]: ",
    "[^a]",
    "[x] ",
    "&lt;",
    "<!--",
    "www.a.com",
    "a@b.co",
    "\n\n",
    "    ",
  ],
  ...["\n- ", "\n+ ", "\n* ", "\n3. ", "\n07) ", "\n> ", "\n---\n", "\n===\n"],
];
const textOf = (pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" }).map((some) => some.join(""));

test("a text with no bold, code, heading, table or web link keeps every character, in order", () => {
  const texts = textOf(PIECES).filter((text) => !text.includes("**"));
  fc.assert(
    fc.property(texts, (text) => shown(text) === sent(text)),
    { numRuns: 500, seed: 1 },
  );
});

test("bold, code spans, headings and tables lose only their own marks", () => {
  const texts = textOf([...PIECES, "**", " **", "** ", "`", "\n# ", "#", "|", "\n|a|\n|-|\n|"]).filter(
    (text) => !text.includes("```"),
  );
  const unmarked = (text: string) => text.replace(/[*`#|-]/g, "");
  fc.assert(
    fc.property(texts, (text) => unmarked(shown(text)) === unmarked(sent(text))),
    { numRuns: 500, seed: 1 },
  );
});
