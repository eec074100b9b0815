// Which commands of a line may be checks, what each covers, and how much of its output and exit code gets through.

import type { CheckKind } from "@/lib/core/checks/shared/reading";
import type { CheckScope } from "@/lib/core/log";
import { commandsRun } from "@/lib/core/shell/commands";
import type { ShellCommand } from "@/lib/core/shell/parse";
import { programName, unwrap } from "@/lib/core/shell/unwrap";
import { clip, tail } from "@/lib/text/format";
import { kindByName } from "../read-result";

/** `other` is any other filter, or a file. */
export type View =
  { through: "nothing" | "other" } | { through: "head" | "tail"; lines: number } | { through: "grep"; words: string[] };

export interface CheckCall {
  /** As typed, without wrappers such as `timeout 60`. */
  name: string;
  scope: CheckScope;
  /** Its words say that it is a check. Any other command is one only if it prints like one. */
  named: boolean;
  view: View;
  /** The next command runs only if it passes. */
  gatesNext: boolean;
  /** The line fails if it does. */
  failsLine: boolean;
  /** Only its own pipe comes after it. */
  last: boolean;
  /** The file that its output is kept in. */
  log?: string;
}

const wordsOf = (list: string) => new Set(list.split(" "));
/** These may print an old result, a fixture or source code. */
const PRINTERS = wordsOf("cat bat less more head tail grep egrep rg ag sed awk jq nl cut diff git gh glab curl wget");
const PLUMBING = wordsOf(
  "cd pushd popd ls tree find fd echo printf test [ type which stat file du wc sort uniq tr tee mkdir rmdir rm cp mv ln " +
    "touch chmod tar sleep true false set export source kill pkill pgrep ps open loopwatch",
);
/** Options and verbs with which a checking tool checks nothing, or any tool shows what was logged. */
const NO_CHECK = wordsOf(
  "--help -h --version --init --collect-only --co --list --listTests --showConfig --fixtures --no-run --dry-run " +
    "--print-config version help format logs",
);
/** After one of these, a later word may name the task: `docker compose exec app pytest`, `mvn clean test`. */
const LEADS_TO_TASK = wordsOf("run exec x task workspace clean affected run-many artisan manage.py");
const SHOWS = wordsOf("log show view read get capture capture-pane");
const SUBCOMMANDS = wordsOf("run check ci lint");

const TOOL =
  /^(?:[\w-]*(?:lint|check)|(?:vi|py\.?|unit|c)test|jest|mocha|bats|rspec|phpunit|[tn]ox|(?:vue-)?tsc|tsgo|mypy|pyright|ruff|biome|flake8|rubocop)$/;
const TASK =
  /^(?:--(?=test$|check$)|(?:[\w@-]*:)*)(test|spec|e2e|lint|vet|clippy|type-?check|check|build|compile|verify|validate)s?(?![a-z])[:_-]?([\w:-]*)$/;
/** Ends of a task's name that say how it runs, not which checks: `test:ci` is `test`, and `test:e2e` is not. */
const SAME_SUITE = wordsOf("unit ci all full run once fix coverage cov types");
const NARROWS =
  /^(?:-[kmtgpFC]|-run|-tags|-Dtest|--(?:grep|project|filter|package|workspace|prefix|dir|cwd|config|tests?|shard|test(?:Name|Path)Patterns?))$/;
const NARROWS_ALONE = wordsOf("--lf --last-failed --changed --onlyChanged --only-failures");
const MOST_ARGUMENTS = 8;

/** Past the bound, the count stands for the rest. */
const bounded = (all: string[]) =>
  [...all.slice(0, MOST_ARGUMENTS), ...(all.length > MOST_ARGUMENTS ? [`+${all.length}`] : [])].map((one) =>
    clip(one, 160),
  );

function splitArguments(args: string[]): { operands: string[]; filters: string[] } {
  const operands: string[] = [];
  const filters: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    const [option = "", value] = arg.split("=");
    const previous = args[index - 1] ?? "";
    const mayBeValue = operands.length > 0 && /^--?[a-z][\w-]+$/.test(previous) && !/[./]/.test(arg);
    if (operands.length === 0 && TASK.test(arg)) operands.push(arg);
    else if (NARROWS.test(option)) filters.push(`${option} ${value ?? args[++index] ?? ""}`);
    else if (NARROWS_ALONE.has(arg)) filters.push(arg);
    else if (!arg.startsWith("-") && (!mayBeValue || TASK.test(arg))) operands.push(arg);
  }
  return { operands, filters };
}

type Runner = Pick<CheckScope, "runner" | "kind" | "tool" | "suite" | "umbrella"> & { named: boolean; rest: string[] };

function runnerOf(program: string, operands: string[], args: string[]): Runner {
  const asTool = (tool: string, rest: string[]): Runner => {
    const kind: CheckKind = kindByName(tool) === "other" ? "lint" : kindByName(tool);
    return { runner: tool, tool, kind, named: true, rest: rest.filter((word) => !SUBCOMMANDS.has(word)) };
  };
  if (TOOL.test(program)) return asTool(program, operands);
  const mayName = (index: number) => index === 0 || operands.slice(0, index).some((word) => LEADS_TO_TASK.has(word));
  for (const [index, word] of operands.slice(0, MOST_ARGUMENTS).entries()) {
    if (!mayName(index)) continue;
    const rest = operands.slice(index + 1);
    const [, task, ending = ""] = TASK.exec(word === "t" ? "test" : word) ?? [];
    if (!task && TOOL.test(word)) return asTool(word, rest);
    // Many programs verify or validate something of their own, which they are told in further arguments.
    if (!task || (["verify", "validate"].includes(task) && (word !== task || word !== args.at(-1)))) continue;
    const runner = [program, ...operands.slice(0, index + 1).filter((one) => one !== "run")].join(" ");
    const kind = kindByName(word === "t" ? task : word);
    const suite = task === "e2e" ? task : SAME_SUITE.has(ending) ? "" : ending;
    const umbrella = kind === "other" && word.startsWith(task) && !suite;
    return { runner, kind, named: true, rest, ...(suite && { suite }), ...(umbrella && { umbrella }) };
  }
  const script = program.includes(".") ? [] : operands.filter((word) => word !== "run").slice(0, 1);
  const runner = [program, ...script].join(" ");
  // A script in another language is as often an experiment, which exits 0 whatever it finds.
  const kind = runner.endsWith(".sh") ? kindByName(programName(runner)) : "other";
  return { runner, kind, named: kind !== "other", rest: operands.slice(operands.indexOf(script[0] ?? "") + 1) };
}

function viewOf(command: ShellCommand, pipe: string[][]): View {
  const filters = pipe.filter(([program]) => program !== "tee" && program !== "cat");
  const [[program = "", ...args] = []] = filters;
  if (command.writesTo.some((file) => file !== "/dev/null")) return { through: "other" };
  if (filters.length === 0) return { through: "nothing" };
  if (filters.length === 1 && (program === "head" || program === "tail")) {
    return { through: program, lines: Number(/\d+/.exec(args.join(" "))?.[0] ?? 10) };
  }
  const pattern = args.find((arg) => !arg.startsWith("-") && Number.isNaN(Number(arg)));
  const isSearch = /^(?:e?grep|rg)$/.test(program) && !args.some((arg) => /^-\w*[vcq]/.test(arg));
  const onlyTrimmed = filters.slice(1).every(([next]) => next === "head" || next === "tail");
  return pattern && isSearch && onlyTrimmed
    ? { through: "grep", words: alternativesOf(pattern) }
    : { through: "other" };
}

/** The plain texts that a pattern such as `^(FAIL|error)` looks for. */
export const alternativesOf = (pattern: string) =>
  pattern.split("|").flatMap((part) => part.replace(/[\\^$()]|\.\*/g, "").trim() || []);

/** The words, with quotes where they had spaces. A text of several lines, such as a commit message, is left out. */
export const asTyped = (words: string[]) =>
  words.map((word) => (word.includes("\n") ? '"…"' : /[\s|]/.test(word) ? `"${clip(word, 60)}"` : word)).join(" ");

/** The test runner that an output mentions, for a failure whose counts no reader found. */
export const runnerMentioned = (output: string) =>
  output.match(/[a-z]+/g)?.find((word) => TOOL.test(word) && kindByName(word) === "tests");

const MOST_COMMANDS = 40;

export function findCalls(line: string): CheckCall[] {
  const commands = commandsRun(line).filter(({ substituted }) => !substituted);
  const words = commands.map((command) => unwrap(command.words));
  const programs = words.map(([path = ""]) => programName(path));
  const startsPipe = (index: number) => commands[index - 1]?.followedBy !== "|";
  const printsFile = programs.some((program, index) => PRINTERS.has(program) && startsPipe(index));
  const calls: CheckCall[] = [];
  let folder: string | null = null;
  let stashed = false;
  for (const [index, command] of commands.slice(0, MOST_COMMANDS).entries()) {
    const [program = "", args] = [programs[index], words[index]?.slice(1) ?? []];
    if (program === "cd" && args[0]) folder = tail(args[0].replace(/\/$/, ""), 160);
    // With the change stashed, a check judges the code as it was before.
    if (program === "git" && args[0] === "stash") stashed = !["pop", "apply", "list", "drop"].includes(args[1] ?? "");
    if (
      !program ||
      stashed ||
      PRINTERS.has(program) ||
      PLUMBING.has(words[index]?.[0] ?? "") ||
      command.followedBy === "&"
    )
      continue;
    if (args.some((arg) => NO_CHECK.has(arg))) continue;

    const { operands, filters } = splitArguments(args);
    const { named, rest, ...runner } = runnerOf(program, operands, args);
    // Inline code may print anything.
    const isInline = ["-c", "-e", "-p", "-"].includes(args[0] ?? "") || (args.length === 0 && line.includes("<<"));
    if (!named && (printsFile || isInline || SHOWS.has(operands[0] ?? "") || !startsPipe(index))) continue;

    let end = index;
    while (commands[end]?.followedBy === "|" && end < commands.length - 1) end += 1;
    const pipe = words.slice(index + 1, end + 1);
    const ownsExit = end === index || line.includes("pipefail");
    const joins = commands.slice(end, -1).map(({ followedBy }) => followedBy);
    const targets = rest
      .map((path) => path.replace(/^\.\/|\/?(?:\.\.\.)?$/g, ""))
      .filter((path) => path && path !== ".");
    const teed = pipe.find(([next]) => next === "tee")?.at(-1);
    calls.push({
      name: clip(asTyped(words[index] ?? []), 160),
      scope: {
        ...runner,
        runner: clip(runner.runner, 160),
        folder,
        targets: bounded(targets),
        filters: bounded(filters),
      },
      named,
      view: viewOf(command, pipe),
      gatesNext: ownsExit && joins[0] === "&&",
      failsLine: ownsExit && joins.every((join) => join === "&&" || join === "|"),
      last: joins.length === 0,
      log: teed ?? command.writesTo.find((file) => file !== "/dev/null"),
    });
  }
  return calls.some(({ named }) => named) ? calls.filter(({ named }) => named) : calls.slice(-1);
}
