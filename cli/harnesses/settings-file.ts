import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { dirname } from "node:path";
import { SettingsError } from "@/lib/harnesses/shared/setup/json-text";
import { codeOf, LoopwatchError, messageOf } from "@/lib/sdk/errors";

const BOM = "\uFEFF";

/** The top of the repository that the command is in, or else its folder. */
export function repositoryRoot(): string {
  try {
    return execFileSync("git", ["rev-parse", "--show-toplevel"], { encoding: "utf8", stdio: "pipe" }).trim();
  } catch {
    return process.cwd();
  }
}

function readRaw(file: string): string | null {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(file));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return null;
    throw error instanceof TypeError ? new SettingsError("it is not UTF-8 text") : error;
  }
}

function replace(file: string, text: string): void {
  // Through a link, so that a file that is kept among dotfiles stays there.
  const stat = fs.statSync(file, { throwIfNoEntry: false });
  const real = stat ? fs.realpathSync(file) : file;
  if (stat) fs.accessSync(real, fs.constants.W_OK);
  const draft = `${real}.${process.pid}.tmp`;
  fs.mkdirSync(dirname(real), { recursive: true });
  try {
    fs.writeFileSync(draft, text, { mode: stat?.mode });
    fs.renameSync(draft, real);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function withSettingsErrors<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (!(cause instanceof SettingsError) && !codeOf(cause)) throw cause;
    throw new LoopwatchError("bad_settings", `Cannot use ${file}: ${messageOf(cause)}. It was left as it is.`, {
      cause,
    });
  }
}

/** Gives `look` a settings file's text. Null if there is no such file. */
export function readSettings<T>(file: string, look: (text: string) => T): T | null {
  return withSettingsErrors(file, () => {
    const raw = readRaw(file);
    return raw === null ? null : look(raw.replace(/^\uFEFF/, ""));
  });
}

/** Replaces a settings file whole or not at all. Null is a file that is not there. */
export function changeSettings(file: string, change: (text: string | null) => string | null) {
  return withSettingsErrors(file, () => {
    const raw = readRaw(file);
    const mark = raw?.startsWith(BOM) ? BOM : "";
    const before = raw?.slice(mark.length) ?? null;
    const after = change(before);
    if (after === before) return "unchanged";
    if (after === null) fs.rmSync(file);
    else replace(file, mark + after);
    return after === null ? "deleted" : before === null ? "created" : "changed";
  });
}
