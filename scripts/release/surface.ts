import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { readMigrations } from "@/db/migrate";
import { openApiDocument } from "@/lib/server/openapi/document";
import { CLI, ROOT } from "../../tests/support/process";

/** A folder for each release, named by its version. */
export const RELEASES = path.join(ROOT, "tests", "released", "fixtures");

/** All that other programs and stored data rely on. */
export interface Surface {
  /** The hash of each migration, in order. */
  migrations: string[];
  /** Each command as it is typed, alone and with each of its flags. */
  commands: string[];
  /** The package's subpaths, and the SDK's classes, functions and methods. */
  exports: string[];
  openApi: unknown;
}

function commandsUnder(words: string[]): string[] {
  const help = execFileSync(process.execPath, [CLI, ...words, "--help"], { encoding: "utf8" });
  const [own = "", below = ""] = help.split("\nCommands:\n");
  const flags = [...own.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)/gm)].flatMap((match) => match.slice(1).filter(Boolean));
  const names = [...below.matchAll(/^ {2}([a-z][\w-]*)/gm)].map(([, name = ""]) => name);
  return [
    ["loopwatch", ...words].join(" "),
    ...flags.map((flag) => ["loopwatch", ...words, flag].join(" ")),
    ...names.filter((name) => name !== "help").flatMap((name) => commandsUnder([...words, name])),
  ];
}

function exportsOfPackage(): string[] {
  const { exports } = JSON.parse(fs.readFileSync(path.join(ROOT, "package.json"), "utf8"));
  const sdk: typeof import("@/lib/sdk") = createRequire(import.meta.url)(path.join(ROOT, exports["./sdk"].require));
  const client = new sdk.Loopwatch({ url: "http://127.0.0.1:1", token: "unused", spool: false });
  const methodsOf = (name: string, object: object) =>
    Object.getOwnPropertyNames(Object.getPrototypeOf(object)).map((method) => `${name}.${method}`);
  return [
    ...Object.keys(exports),
    ...Object.keys(sdk),
    ...methodsOf("Loopwatch", client),
    ...methodsOf("Run", client.run("unused")),
  ];
}

/** Needs the build. */
export function currentSurface(): Surface {
  return {
    migrations: readMigrations(path.join(ROOT, "db", "migrations")).map(({ hash }) => hash),
    commands: commandsUnder([]),
    exports: exportsOfPackage(),
    openApi: JSON.parse(JSON.stringify(openApiDocument())),
  };
}
