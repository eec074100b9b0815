import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../../tests/support/process";

const FOLDER = path.join(ROOT, "lib", "server");

const SOURCE = fs
  .readdirSync(FOLDER, { recursive: true, encoding: "utf8" })
  .filter((file) => /(?<!\.test)\.ts$/.test(file))
  .sort()
  .map((file) => fs.readFileSync(path.join(FOLDER, file), "utf8"))
  .join("");

/** A piece of this checkout's source, different for each `n`. Generated text would compress far better than an agent's does. */
export function realText(n: number, chars: number): string {
  const start = (n * 1009) % (SOURCE.length - chars);
  return SOURCE.slice(start, start + chars);
}
