import fs from "node:fs";
import path from "node:path";
import { ROOT } from "./process";

/** The first code block after a heading of a page under docs/, so that a test runs what the reader sees. */
export function docBlock(page: string, heading: string): string {
  const [, section = ""] = fs.readFileSync(path.join(ROOT, "docs", page), "utf8").split(`# ${heading}\n`);
  const block = /^```\w+\n([\s\S]*?)^```$/m.exec(section)?.[1];
  if (!block) throw new Error(`docs/${page} has no code under "${heading}".`);
  return block;
}
