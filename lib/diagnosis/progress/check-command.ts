import { clip, tail } from "@/lib/protocol/text";
import { programOf } from "../steps/program-of";
import { splitShell } from "../steps/split-shell";
import type { Scope } from "./state";

/** The check that a command line runs. */
export interface CheckCommand {
  name: string;
  scope: Scope;
  /** It is a check whatever it prints. Otherwise it is a script, and a check only if it prints like one. */
  certain: boolean;
  /** Nothing runs after it, so the command line's exit code is its own. */
  last: boolean;
}

const TOOL =
  /^(?:rspec|phpunit|ctest|tsc|vue-tsc|tsgo|eslint|vitest|jest|mocha|pytest|py\.test|unittest|mypy|pyright|ruff|tox|nox)$/;
const TOOL_WITH_VERB =
  /^(?:biome (?:check|lint|ci)|playwright test|go (?:test|vet|build)|cargo (?:test|check|clippy|build)|node --test|(?:dotnet|mix|deno|swift) test)$/;
const TASK_RUNNER = /^(?:turbo|nx|lerna|rake|npm|pnpm|yarn|bun|make|just|mvnw?|gradlew?)$/;
const TASK = /^(?:t|tests?|lint|check|type-?check|types|build|compile|verify|e2e)(?:$|[:_-])/;
const INTERPRETER = /^(?:python[\d.]*|node|tsx|(?:ba|z)?sh|make|just|npm|pnpm|yarn|bun|mvnw?|docker)$/;
const PRINTER = /^(?:cat|bat|less|more|head|tail|grep|rg|sed|awk|echo|printf)$/;
const CHECKS_NOTHING = /^(?:--(?:help|version|init|collect-only|co|list|listTests|showConfig|fixtures|no-run)|-h)$/;
/** Options that change how results look, not which are judged. */
const COSMETIC =
  /^(?:--|run|-[vqsxB]+|-r[a-zA-Z]+|--(?:run|verbose|quiet|silent|noEmit|pretty|tb|(?:no-)?colou?r|reporter|no-header|disable-warnings|nocapture|verbosity)(?:=.*)?)$/;
const TAKES_A_VALUE = /^(?:-[kmtgpnWc]|-run|--(?:grep|project|config|settings|parallel|filter|testNamePattern))$/;
const COSMETIC_WITH_VALUE = /^--(?:tb|reporter|verbosity)$/;
const MOST_ARGUMENTS = 8;

const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** Each program of a command line, looking inside `bash -c "…"`. */
export function invocationsOf(command: string): string[][] {
  return splitShell(command).flatMap(({ words }) => {
    const [program = "", option = "", script] = programOf(words);
    const isShell = /^(?:ba|z|da)?sh$/.test(baseName(program)) && /^-l?c$/.test(option);
    return isShell && script ? splitShell(script).map((inner) => inner.words) : [words];
  });
}

function scopeOf(runner: string, args: string[]): Omit<Scope, "folder"> {
  const targets: string[] = [];
  const filters: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (COSMETIC_WITH_VALUE.test(arg) || (arg === "-v" && /^\d$/.test(args[index + 1] ?? ""))) index += 1;
    else if (TAKES_A_VALUE.test(arg)) filters.push(`${arg} ${args[++index] ?? ""}`);
    else if (!COSMETIC.test(arg)) (arg.startsWith("-") ? filters : targets).push(arg);
  }
  // Past the bound, the count stands for the rest.
  const bounded = (all: string[]) =>
    [...all.slice(0, MOST_ARGUMENTS), ...(all.length > MOST_ARGUMENTS ? [`+${all.length}`] : [])].map((each) =>
      clip(each, 160),
    );
  const paths = targets.map((path) => path.replace(/^\.\//, "").replace(/\/?(?:\.\.\.)?$/, ""));
  return {
    runner: clip(runner, 160),
    targets: bounded(paths.filter((path) => path !== "" && path !== ".")),
    filters: bounded(filters),
  };
}

function runnerOf(words: string[]): { runner: string; args: string[]; certain: boolean } | null {
  const [path = "", ...args] = programOf(words);
  const program = baseName(path);
  const [first = "", ...rest] = args;
  if (args.some((arg) => CHECKS_NOTHING.test(arg))) return null;
  if (TOOL_WITH_VERB.test(`${program} ${first}`)) return { runner: `${program} ${first}`, args: rest, certain: true };
  if (program === "ruff") return first === "check" ? { runner: "ruff check", args: rest, certain: true } : null;
  if (TOOL.test(program)) return { runner: program, args, certain: true };
  if (TASK_RUNNER.test(program)) {
    const operands = args.filter((arg) => !arg.startsWith("-") && arg !== "run" && arg !== "clean");
    const task = operands[0] ?? "";
    const after = args.filter((arg) => arg !== task && arg !== "clean");
    if (TOOL.test(task)) return { runner: task, args: after, certain: true };
    if (TASK.test(task)) return { runner: `${program} ${task === "t" ? "test" : task}`, args: after, certain: true };
  }
  if (INTERPRETER.test(program)) {
    // Inline code may print anything, and so may a container's log.
    if (/^(?:-[ce]?|logs|)$/.test(first)) return null;
    return { runner: `${program} ${first}`, args: rest, certain: false };
  }
  return /^\.{0,2}\/|\.(?:sh|py)$/.test(path) || path.startsWith("bin/")
    ? { runner: path, args, certain: false }
    : null;
}

export function readCheckCommand(command: string): CheckCommand | null {
  const invocations = invocationsOf(command);
  const programs = invocations.map((words) => baseName(programOf(words)[0] ?? ""));
  const runners = invocations.map((words, index) => (PRINTER.test(programs[index] ?? "") ? null : runnerOf(words)));
  const certain = runners.filter((each) => each?.certain);
  const main = certain.at(-1) ?? runners.findLast(Boolean);
  if (!main) return null;
  const index = runners.lastIndexOf(main);
  // With the change stashed, the check judges the code as it was before.
  const stashes = invocations.slice(0, index).findLast((words) => words[0] === "git" && words[1] === "stash");
  if (stashes && !/^(?:pop|apply|list|drop)$/.test(stashes[2] ?? "")) return null;
  const printsFile = invocations.some(
    (words, at) =>
      /^(?:cat|tail|head|less)$/.test(programs[at] ?? "") && words.some((word) => /\.(?:log|txt|out)$/.test(word)),
  );
  if (!main.certain && printsFile) return null;

  // Several checks on one line are one check, named after all of them.
  const parts = (certain.length > 1 ? certain : [main]).flatMap((each) =>
    each ? scopeOf(each.runner, each.args) : [],
  );
  const name = clip(parts.map((part) => [part.runner, ...part.targets, ...part.filters].join(" ")).join(" && "), 160);
  const scope = parts.length === 1 && parts[0] ? parts[0] : { runner: name, targets: [], filters: [] };
  const folder = invocations.slice(0, index).findLast((words) => words[0] === "cd")?.[1];
  return {
    name,
    scope: { ...scope, folder: folder ? tail(folder.replace(/\/$/, ""), 160) : null },
    certain: main.certain,
    last: index === invocations.length - 1,
  };
}

/** A shell may keep its folder from one command to the next, so a command with no `cd` could be anywhere. */
export const sameFolder = ({ folder: a }: Scope, { folder: b }: Scope) =>
  a === null || b === null || `/${a}`.endsWith(`/${b}`) || `/${b}`.endsWith(`/${a}`);

/** Whether running `wide` also runs everything that `narrow` does, given that both run the same tool. */
export function covers(wide: Scope, narrow: Scope): boolean {
  if (!sameFolder(wide, narrow) || !wide.filters.every((filter) => narrow.filters.includes(filter))) return false;
  if (wide.targets.length === 0) return true;
  const isWithin = (target: string) =>
    wide.targets.some((parent) => target.startsWith(parent) && /^(?:$|[/:.])/.test(target.slice(parent.length)));
  return narrow.targets.length > 0 && narrow.targets.every(isWithin);
}
