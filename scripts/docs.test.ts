import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";

const root = path.join(import.meta.dirname, "..");
const read = (page: string) => fs.readFileSync(path.join(root, page), "utf8");
const manual = fs.readdirSync(path.join(root, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));

const anchorsOf = (page: string) =>
  [...read(page).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

function isBroken(page: string, link: string): boolean {
  const [file, anchor] = link.split("#");
  const target = file ? path.join(path.dirname(page), file) : page;
  return !fs.existsSync(path.join(root, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
}

test.each(["README.md", ...manual])("%s links to what exists, and never fetches the package by its name", (page) => {
  const prose = read(page).replace(/```.*?```|`[^`\n]*`/gs, "");
  const links = [...prose.matchAll(/\]\(([^):]+)\)|src="([^":]+)"/g)].map(([, link, image]) => link ?? image);
  expect(links.filter((link) => isBroken(page, link))).toEqual([]);
  expect(read(page)).not.toMatch(/npx loopwatch|npm (?:install|i|add) (?:-\S+ )*loopwatch/);
});

test("the README lists every page of the manual", () => {
  expect(manual.filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});
