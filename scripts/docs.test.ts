import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { docBlock } from "../tests/support/doc-block";

const root = path.join(import.meta.dirname, "..");
const read = (page: string) => fs.readFileSync(path.join(root, page), "utf8");
const files = fs
  .readdirSync(path.join(root, "docs"), { recursive: true, encoding: "utf8" })
  .map((name) => `docs/${name.replaceAll(path.sep, "/")}`);
const manual = files.filter((file) => file.endsWith(".md"));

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

test("every picture is shown on some page", () => {
  const text = ["README.md", ...manual].map(read).join("\n");
  const pictures = files.filter((file) => file.endsWith(".png"));
  expect(pictures.filter((file) => !text.includes(`images/${path.basename(file)}`))).toEqual([]);
});

const sources = ["app", "bench", "cli", "components", "db", "lib", "public", "scripts", "tests"]
  .flatMap((folder) =>
    fs.readdirSync(path.join(root, folder), { recursive: true, encoding: "utf8" }).map((name) => `${folder}/${name}`),
  )
  .filter((file) => /\.(tsx?|mjs|py)$/.test(file) && !file.includes("node_modules"))
  .concat("compose.yaml", "Dockerfile");

test("the pages that the source names exist", () => {
  // Tests and the demo have made-up repositories, with pages of their own.
  const named = sources
    .filter((file) => !/\.test\.tsx?$|^lib\/demo/.test(file))
    .flatMap((file) => read(file).match(/\bdocs\/[\w/-]+\.md/g) ?? []);
  expect(named).not.toEqual([]);
  expect(named.filter((page) => !manual.includes(page))).toEqual([]);
});

test("the examples that the slower suites run are where they look for them", () => {
  const calls = sources.flatMap((file) => [...read(file).matchAll(/docBlock\("([^"]+)", "([^"]+)"\)/g)]);
  expect(calls).not.toEqual([]);
  for (const [, page, heading] of calls) expect(() => docBlock(page, heading)).not.toThrow();
});
