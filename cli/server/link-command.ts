import fs from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

const quoted = (text: string) => (/^[\w./@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`);

function isWritable(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** One command that puts `script` on the PATH as `loopwatch`, with no need for sudo. Null if it is there already. */
export function linkCommand(script: string): string | null {
  if (process.platform === "win32") return `npm install --global "${path.join(script, "..", "..")}"`;
  // npm adds folders that last only as long as its script runs.
  const onPath = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => !folder.includes("node_modules"));
  const found = onPath.map((folder) => path.join(folder, "loopwatch")).find((file) => fs.existsSync(file));
  if (found && fs.realpathSync(found) === fs.realpathSync(script)) return null;

  const own = path.join(homedir(), ".local", "bin");
  const usual = [own, path.join(homedir(), "bin"), "/usr/local/bin", path.dirname(process.execPath)];
  const ready = usual.find((folder) => onPath.includes(folder) && isWritable(folder));
  const link = `ln -sf ${quoted(script)} ${quoted(path.join(ready ?? own, "loopwatch"))}`;
  if (ready) return link;
  return `mkdir -p ${quoted(own)} && ${link} && export PATH=${quoted(own)}:"$PATH"   # and add that export to your shell's profile`;
}
