import fs from "node:fs";
import path from "node:path";
import { ROOT } from "./process";

/** The files of this name under `app`, each with its address in the form `/runs/{id}`. */
export function filesCalled(name: RegExp) {
  const all = fs.readdirSync(path.join(ROOT, "app"), { recursive: true, encoding: "utf8" });
  return all
    .filter((file) => name.test(path.basename(file)))
    .map((file) => {
      const folders = file
        .split(path.sep)
        .slice(0, -1)
        .filter((folder) => !/^[(@]/.test(folder));
      const route = `/${folders.join("/").replaceAll("[", "{").replaceAll("]", "}")}`;
      return { file: path.join(ROOT, "app", file), route };
    });
}

/** An id of nothing, so that a call that is let through harms nothing. */
export const filled = (route: string) => route.replace(/\{+[^}]*\}+/g, "00000000-0000-4000-8000-000000000000");
