import { commandsRun } from "@/lib/core/shell/commands";
import { programName, unwrap } from "@/lib/core/shell/unwrap";
import type { CallShape } from "./step";

const words = (list: string) => new Set(list.split(" "));

const SILENT = words("cd pushd popd export source . set unset echo printf true : sleep mkdir clear tee");
const SEARCHERS = words("grep egrep fgrep rg ag ack find fd locate which");
const READERS = words(
  "cat nl head tail less more ls tree pwd wc sort uniq cut tr sed awk jq diff stat file du df ps bat od xxd test [",
);
const FILE_CHANGERS = words("rm mv cp rsync touch ln chmod truncate rmdir");
const EDITORS = words("patch apply_patch applypatch ed ex vi vim nano sd Set-Content Add-Content Out-File Remove-Item");
const FORMATTERS = words("black isort rustfmt");
const GIT_READS = words("status diff log show blame grep ls-files rev-parse branch remote describe");
const GIT_EDITS = words(
  "apply am restore revert merge rebase pull cherry-pick mv rm checkout switch stash reset clean",
);
const PACKAGE_MANAGERS = words("npm pnpm yarn bun cargo uv poetry");

export const WRITES_A_FILE =
  /\bopen\([^()\n]{1,200}, ?(?:mode=)?\\?['"][wa]|\.write_(?:text|bytes)\(|\bwriteFile(?:Sync)?\(/;
const SCRIPT_FILE = /\.(?:py|[cm]?[jt]s|sh|rb|go|rs|c|cpp|java|php|sql)$/;
const NOT_A_FILE = /^(?:\/dev\/|nul$)/i;
const BY_PRODUCT =
  /\.(?:log|out|tmp|bak|pid|pyc)$|(?:^|\/)(?:node_modules|__pycache__|dist|coverage|\.\w{0,9}cache)(?:\/|$)|^(?:\.\/)?(?:build|target|\.next)\/?$/;
const TEMP_FOLDER = /^(?:(?:\/private|\/var)?\/tmp|\/var\/folders|\$\{?TMP\w{0,3}\}?)(?:\/|$)(.*)/i;

/** A checkout may itself live under /tmp, so a source file deep in there still counts as work. */
function isWork(path: string): boolean {
  if (NOT_A_FILE.test(path) || BY_PRODUCT.test(path)) return false;
  const inTemp = TEMP_FOLDER.exec(path)?.[1];
  return inTemp === undefined || (inTemp.includes("/") && /\.(?!txt|json|diff|patch)\w{1,5}$/.test(inTemp));
}

/** `bin/test` is the project's own script. `/usr/bin/test` is the shell's. */
function nameOf(path: string): string {
  const name = programName(path);
  const isOwn = path !== name && !/^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\//.test(path);
  return isOwn && (READERS.has(name) || SEARCHERS.has(name) || SILENT.has(name)) ? path : name;
}

type Effect = { does: "nothing" | "read" | "search" | "run" } | { does: "edit"; path: string | null };

function gitEffect(args: string[]): Effect {
  const [verb = "", ...rest] = /^-[cC]$/.test(args[0] ?? "")
    ? args.slice(2)
    : args.filter((arg) => arg !== "--no-pager");
  if (GIT_READS.has(verb)) return { does: verb === "grep" ? "search" : "read" };
  const leavesFilesAlone =
    rest.some((arg) => /^(?:-[bBcn]|--check|--staged|--cached|--dry-run|list|show|drop)$/.test(arg)) ||
    (verb === "reset" && !rest.includes("--hard"));
  return GIT_EDITS.has(verb) && !leavesFilesAlone ? { does: "edit", path: null } : { does: "run" };
}

function rewritesSources(program: string, args: string[]): boolean {
  if (args.some((arg) => /^--(?:check|diff|dry-run)$/.test(arg))) return false;
  if (FORMATTERS.has(program) || args.some((arg) => /^--(?:write|fix)$/.test(arg))) return true;
  if (/^(?:gofmt|prettier)$/.test(program)) return args.includes("-w");
  if (/^(?:jest|vitest)$/.test(program)) return args.some((arg) => /^(?:-u|--update(?:Snapshot)?)$/.test(arg));
  if (program === "go") return /^(?:get|generate|fmt|mod tidy)\b/.test(args.slice(0, 2).join(" "));
  if (program === "unzip") return !args.some((arg) => /^-[lpt]$/.test(arg) || !isWork(arg));
  if (program === "tar") return /^(?:-?[a-z]{0,3}x[a-z]{0,3}|--extract)$/.test(args[0] ?? "") && args.every(isWork);
  if (program === "dd") return args.some((arg) => arg.startsWith("of=") && isWork(arg.slice(3)));
  if (program === "curl")
    return args.some((arg, at) => /^(?:-[a-zA-Z]{0,4}o|--output)$/.test(args[at - 1] ?? "") && isWork(arg));
  const [verb = "", ...rest] = args[0] === "run" ? args.slice(1) : args;
  if (/^(?:fmt|format|lint:fix)$/.test(verb)) return true;
  const namesPackage = rest.some((arg) => !arg.startsWith("-"));
  return PACKAGE_MANAGERS.has(program) && /^(?:add|remove|i|install|uninstall)$/.test(verb) && namesPackage;
}

function effectOf(program: string, args: string[]): Effect {
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const inPlace = /^(?:g?sed|perl)$/.test(program) && args.some((arg) => /^(?:-[0npEr]{0,4}i|--in-place)/.test(arg));
  if (inPlace || (/^g?awk$/.test(program) && args.includes("inplace")))
    return { does: "edit", path: operands.at(-1) ?? null };
  if (FILE_CHANGERS.has(program) || program === "tee") {
    const path = (program === "cp" || program === "rsync" ? operands.slice(-1) : operands).findLast(isWork);
    return path === undefined ? { does: "nothing" } : { does: "edit", path };
  }
  if (program === "git") return gitEffect(args);
  if (program === "find" && args.includes("sed") && args.includes("-i")) return { does: "edit", path: null };
  if (program === "find" && args.includes("-delete") && args.every(isWork)) return { does: "edit", path: null };
  // Asking for a version is a way to find out whether a program is there.
  if (SEARCHERS.has(program) || (args.length === 1 && args[0] === "--version")) return { does: "search" };
  if (READERS.has(program)) return { does: "read" };
  if (program === "" || SILENT.has(program)) return { does: "nothing" };
  return EDITORS.has(program) ? { does: "edit", path: null } : { does: "run" };
}

function queryOf(program: string, args: string[]): string | null {
  const named = program === "find" ? args.slice(args.findIndex((arg) => arg.endsWith("name")) + 1) : args;
  if (program === "find" && named.length === args.length) return null;
  return (
    named.find((arg) => !arg.startsWith("-") && arg !== "grep" && Number.isNaN(Number(arg)))?.toLowerCase() ?? null
  );
}

export const readsOnly = (name: string): boolean => name !== "sed" && (READERS.has(name) || SEARCHERS.has(name));

/** Whether the name is one of the shell's everyday readers and editors. */
export const isShellTool = (name: string): boolean => READERS.has(name) || SEARCHERS.has(name) || name === "patch";

export type CommandShape = Pick<CallShape, "kind" | "path" | "writes" | "searches" | "query" | "action">;

/** What a command line does. One that both edits and runs something is a run that writes. */
export function readCommand(command: string): CommandShape {
  const shape: CommandShape = { kind: "other", path: null, writes: false, searches: false, query: null, action: "" };
  let reader = "";
  for (const { words: all, writesTo } of commandsRun(command)) {
    const [first = "", ...args] = unwrap(all);
    const program = nameOf(first);
    const effect = effectOf(program, args);
    const written = effect.does === "edit" ? effect.path : writesTo.find(isWork);
    // A check's output saved to a text file is a report, not a change.
    const isReport = effect.does === "run" && /\.(?:txt|xml)$/.test(written ?? "");
    if (written !== undefined && !isReport) {
      shape.writes = true;
      shape.path = written ?? shape.path;
    }
    // Rewriting a scratch script leaves the work alone, but it is a new attempt and no mere look.
    if (effect.does !== "run" && written === undefined && writesTo.some((path) => SCRIPT_FILE.test(path))) {
      Object.assign(shape, { kind: "run", action: shape.action || "write" });
    }
    if (effect.does === "run") {
      // In `npm test && git commit`, the test is the point.
      if (shape.kind !== "run" || program !== "git") {
        shape.action = [program, ...args.filter((arg) => !arg.startsWith("-")).slice(0, 3)].join(" ");
      }
      shape.kind = "run";
      shape.writes ||= rewritesSources(program, args);
    } else if (effect.does === "read" || effect.does === "search") {
      shape.searches ||= effect.does === "search";
      if (effect.does === "search" && reader === "") shape.query = queryOf(program, args);
      if (reader === "" && effect.does === "read" && program !== "git" && !shape.writes) {
        shape.path = args.findLast((arg) => /^[^-].{0,300}\.\w{1,8}$/.test(arg)) ?? null;
      }
      reader ||= program;
    }
  }
  if (shape.kind === "run")
    return { ...shape, searches: false, query: null, writes: shape.writes || WRITES_A_FILE.test(command) };
  if (shape.writes) return { ...shape, kind: "edit", searches: false, query: null, action: "edit" };
  return { ...shape, kind: reader ? "read" : "other", action: reader };
}
