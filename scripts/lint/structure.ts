// The rules of docs/architecture.md that span files, which Biome cannot see. Run by `npm run lint`.
import fs from "node:fs";
import { folderCycles, importsIn } from "./folder-cycles";
import { serverFaults } from "./server-rules";

const ROOTS = ["app", "cli", "components", "db", "lib"];
const isSource = (file: string) => /\.tsx?$/.test(file) && !/\.test\.tsx?$/.test(file);

const sources = new Map(
  ROOTS.flatMap((root) =>
    fs
      .readdirSync(root, { recursive: true, encoding: "utf8" })
      .map((name) => `${root}/${name.replaceAll("\\", "/")}`)
      .filter(isSource)
      .map((file) => [file, fs.readFileSync(file, "utf8")] as const),
  ),
);

const cycles = folderCycles(importsIn(sources)).map(
  (cycle) => `These imports make a cycle of folders:\n${cycle.map(({ from, to }) => `  ${from} → ${to}`).join("\n")}`,
);

const faults = [...cycles, ...serverFaults(sources)];

for (const fault of faults) console.error(`${fault}\n`);
if (faults.length > 0) process.exitCode = 1;
