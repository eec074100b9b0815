import fs from "node:fs";
import path from "node:path";
import { onTestFinished } from "vitest";
import { removeFolder, tempFolder } from "./process";

/** A folder of shell scripts that stand in for another system's programs. Each finds that folder in `$HERE`. */
export function standIns(scripts: Record<string, string>) {
  const folder = tempFolder("programs");
  onTestFinished(() => removeFolder(folder));
  const file = (name: string) => path.join(folder, name);
  for (const [name, script] of Object.entries(scripts))
    fs.writeFileSync(file(name), `#!/bin/sh\nHERE='${folder}'\n${script}\n`, { mode: 0o755 });
  const read = (name: string) => (fs.existsSync(file(name)) ? fs.readFileSync(file(name), "utf8") : "");
  return { file, read, PATH: `${folder}${path.delimiter}${process.env.PATH}` };
}

export const printing = (text: string) => `cat <<'END'\n${text}\nEND`;

/** Stand-ins that prevent no sleep. Like the real ones, they end with the process that started them. */
export function sleepInhibitors() {
  const script = 'echo $$ >> "$HERE/started"; exec cat';
  const { read, PATH } = standIns({ "systemd-inhibit": script, caffeinate: script });
  const started = () => read("started").split("\n").filter(Boolean).map(Number);
  return { started, env: { PATH, LOOPWATCH_KEEP_AWAKE: "1" } };
}
