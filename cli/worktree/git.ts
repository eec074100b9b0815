import fs from "node:fs";
import { devNull } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { childProcess } from "@/cli/machine/child-process";
import { codeOf, messageOf } from "@/lib/sdk/errors";
import { realFolder } from "@/lib/sdk/repositories";
import { withTimeout } from "@/lib/sdk/retry";
import { clip } from "@/lib/text/format";
import { worktreeFolder } from "./state";

export const TIMEOUT_MS = 15_000;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** The work cannot be looked at. The message is a sentence for a person. */
export class CannotLook extends Error {}

export function whyNot(error: unknown): string {
  return error instanceof CannotLook ? error.message : `The files could not be read: ${clip(messageOf(error), 200)}.`;
}

/** Git's output and paths are kept one character to a byte, since a file's name need not be UTF-8. */
export const toBytes = (raw: string) => Buffer.from(raw, "latin1");
export const toText = (raw: string) => toBytes(raw).toString("utf8");
export const toRaw = (text: string) => Buffer.from(text).toString("latin1");

/** Any other, as a git hook or an alias sets them, could point git at another repository or change its output. */
const KEPT_VARIABLE = /^GIT_(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_|VALUE_)|EXEC_PATH|CEILING_DIRECTORIES)/;

const SETTINGS = [
  // Each of these would write into the repository, or start a program of the user's.
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "index.sparse=false",
  `core.hooksPath=${devNull}`,
  "log.showSignature=false",
  // These would refuse a file, or change what is parsed here.
  "core.safecrlf=false",
  "core.ignoreStat=false",
  "core.quotePath=false",
  "diff.suppressBlankEmpty=false",
  "i18n.logOutputEncoding=UTF-8",
  "color.ui=false",
];

interface Call {
  input?: string;
  env?: Record<string, string>;
  settings?: string[];
  /** An exit code other than 0 is an answer, and gives "". */
  mayFail?: boolean;
}

function runGit(cwd: string, args: string[], signal: AbortSignal, call: Call): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_/.test(name) || KEPT_VARIABLE.test(name));
  // With no protocol allowed, a partial clone fetches nothing.
  const fixed = { LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0", GIT_ALLOW_PROTOCOL: "none" };
  const env = { ...Object.fromEntries(inherited), ...fixed, ...call.env } as unknown as NodeJS.ProcessEnv;
  const settings = [...SETTINGS, ...(call.settings ?? [])].flatMap((setting) => ["-c", setting]);
  const options = { cwd, env, signal, encoding: "latin1", maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true } as const;
  return new Promise((done, fail) => {
    const child = childProcess().execFile("git", [...settings, ...args], options, (error, output, errors) => {
      if (!error) return done(output);
      if (signal.aborted) return fail(new CannotLook("Git took too long to read the files."));
      if (error.code === "ENOENT") return fail(new CannotLook("Git is not installed, or is not on the PATH."));
      if (call.mayFail && typeof error.code === "number") return done("");
      const said = /^(?:fatal|error): (.+)/m.exec(toText(errors))?.[1] ?? codeOf(error) ?? `exit code ${error.code}`;
      if (/^not a git repository|must be run in a work tree/.test(said))
        return fail(new CannotLook("The folder is not in a git repository."));
      fail(new CannotLook(`Git could not read the files: ${clip(said, 200).replace(/\.$/, "")}.`));
    });
    // Git may exit before it has read its input, and its exit code then says why.
    child.stdin?.on("error", () => {}).end(toBytes(call.input ?? ""));
  });
}

/** Git in one worktree. It reads the repository's objects, and writes objects and its index only in Loopwatch's folder. */
export interface Git {
  (args: string[], call?: Call): Promise<string>;
  root: string;
  /** The user's own index, which is only ever copied. */
  userIndex: string;
  /** Deleted afterwards. The private index is `index` in it. */
  scratch: string;
  objects: string;
  signal: AbortSignal;
}

export async function openGit<T>(cwd: string, signal: AbortSignal, work: (git: Git) => Promise<T>): Promise<T> {
  if (!fs.existsSync(cwd)) throw new CannotLook("The folder no longer exists.");
  const asked = ["rev-parse", "--show-toplevel", "--git-path", "index", "--git-path", "objects"];
  const paths = toText(await runGit(cwd, asked, signal, {})).split("\n");
  const [top = "", userIndex = "", shared = ""] = paths.map((path) => resolve(realFolder(cwd), path));
  const root = realFolder(top);
  const objects = join(worktreeFolder(root), "objects");
  fs.mkdirSync(join(objects, "pack"), { recursive: true, mode: 0o700 });
  const scratch = fs.mkdtempSync(join(worktreeFolder(root), "scratch-"));
  const env = {
    GIT_INDEX_FILE: join(scratch, "index"),
    GIT_OBJECT_DIRECTORY: objects,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: shared.includes(delimiter) ? JSON.stringify(shared) : shared,
  };
  // Clean filters stay on, or a file that git-crypt encrypts would be read as plain text. LFS's stores a copy.
  const lfs = `lfs.storage=${join(scratch, "lfs")}`;
  const git = (args: string[], call: Call = {}) =>
    runGit(root, args, signal, { ...call, env, settings: [lfs, ...(call.settings ?? [])] });
  try {
    return await work(Object.assign(git, { root, userIndex, scratch, objects, signal }));
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

export const withGit = <T>(cwd: string, timeoutMs: number, work: (git: Git) => Promise<T>): Promise<T> =>
  withTimeout(timeoutMs, undefined, (signal) => openGit(cwd, signal, work));

/** The object that a name stands for, or "" if there is none. */
export const resolveName = async (git: Git, name: string) =>
  (await git(["rev-parse", "--verify", "--quiet", "--end-of-options", name], { mayFail: true })).trim();

export const currentBranch = async (git: Git) =>
  toText(await git(["symbolic-ref", "--quiet", "HEAD"], { mayFail: true }))
    .trim()
    .replace("refs/heads/", "");

export const linesOf = (output: string) => output.split("\n").filter(Boolean);

export const onDisk = (git: Git, path: string) => toBytes(`${toRaw(git.root)}/${path}`);
