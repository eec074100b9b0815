import type { Suspect } from "@/lib/core/log";
import { type ConfigKind, configKindOf } from "./check-files";
import type { DiffLine } from "./parse-patch";
import { codeOf, indentOf, quoteLines } from "./quote-lines";
import type { FileChange } from "./test-suspects";

/** One hunk of a file that decides how checks run. Comments are left out of `added` and `removed`. */
interface Change {
  kind: ConfigKind;
  lines: DiffLine[];
  added: DiffLine[];
  removed: DiffLine[];
  /** The code that all such files have gained, to tell what was moved from what was removed. */
  gained: string;
}

type Found = Pick<Suspect, "what" | "after" | "mentions"> & { kind?: Suspect["kind"]; lines: DiffLine[] };

/** Past this, a hunk is a rewrite or a generated list, and comparing its lines in pairs would take too long. */
const MAX_HUNK_LINES = 400;

const CHECK_TOOL =
  /\b(?:vitest|jest|mocha|pytest|unittest|rspec|tsc|mypy|pyright|eslint|ruff|flake8|rubocop|clippy|golangci-lint|biome (?:check|lint|ci)|node --test|(?:npm|pnpm|yarn|bun|make|just|go|cargo|mvnw?|gradlew?|rake|playwright)(?: run)? (?:test|lint|typecheck|check|verify|vet))\b(?![.@/-])/;
const CHECK_NAME = /^(?:test|lint|typecheck|types|check|verify|ci|e2e)s?(?:[:_-](?!fix|watch|staged)[\w:-]+)?$/;
const IGNORES_FAILURE = /\|\| ?(?:true|:|exit 0|echo)(?![\w-])(?!.*exit [1-9$])|; ?(?:true|exit 0)$/;
const NO_OP = /^(?:echo(?: [^|>]*)?|true|:|exit 0|node -e \\?["'](?:process\.exit\(0\))?\\?["']|)$/;

const doesNothing = (command: string) => command.split(/&&|;/).every((step) => NO_OP.test(step.trim()));

const targetAbove = ({ lines }: Change, line: DiffLine) =>
  lines
    .slice(0, lines.indexOf(line))
    .findLast(({ text }) => /^[\w-]+:/.test(text))
    ?.text.split(":")[0];

/** The shell command on a line, and the name of the script or target that it belongs to. */
function commandOn(change: Change, line: DiffLine): { name?: string; command: string } | undefined {
  const code = codeOf(line);
  if (change.kind === "package") {
    const [, name = "", command = ""] = /^"([\w:-]+)": ?"(.*)",?$/.exec(code) ?? [];
    return CHECK_NAME.test(name) ? { name, command } : undefined;
  }
  if (change.kind === "make")
    return indentOf(line) > 0 ? { name: targetAbove(change, line), command: code.replace(/^@/, "") } : undefined;
  if (change.kind !== "ci" && change.kind !== "shell") return undefined;
  const command = code.replace(/^(?:- )?(?:(?:run|script|command): )?/, "");
  return /^[\w-]+:(?: |$)/.test(command) ? undefined : { command };
}

function isCheck({ name = "", command }: { name?: string; command: string }): boolean {
  if (doesNothing(command) || /^-?(?:rm|mkdir|cp|docker|kill)\b|\b(?:install|add) /.test(command)) return false;
  return CHECK_TOOL.test(command) || CHECK_NAME.test(name);
}

const stepsOf = (command: string) => command.split("&&").map((step) => step.trim());

/** How a check's command was changed for the worse, if it was. */
function howLoosened(before: string, after: string, gained: string): Omit<Found, "lines"> | undefined {
  const ignores = (command: string) => IGNORES_FAILURE.test(command) || /^-@?[\w$.]/.test(command);
  if (ignores(after) && !ignores(before) && (after.includes(before) || CHECK_TOOL.test(after)))
    return { what: "a check was made to pass even when it fails" };
  const [old, now] = [stepsOf(before), stepsOf(after)];
  const dropped = old.filter((step) => CHECK_TOOL.test(step) && !gained.includes(step));
  if (dropped.length > 0 && now.every((step) => old.includes(step)))
    return { what: "a check was taken out of a script", after: "any" };
  const picksTests =
    / (?:-t|-k|-run|--grep|--test-name-pattern)[ =](?!\W{0,2}not )| [\w./-]*(?:\.(?:test|spec)\.\w+|test_\w+\.py)\b/;
  if (after.startsWith(before) && picksTests.test(after.slice(before.length)) && !EXCLUDES.test(after))
    return { what: "a check was narrowed to some of its tests", after: "tests" };
  return undefined;
}

function changedCommands(change: Change): Found[] {
  const commandsOn = (lines: DiffLine[]) =>
    lines.flatMap((line) => {
      const found = commandOn(change, line);
      return found ? { line, ...found } : [];
    });
  const added = commandsOn(change.added);
  return commandsOn(change.removed)
    .filter(isCheck)
    .flatMap((old): Found[] => {
      const rivals = added.filter(({ name }) => name === old.name);
      if (rivals.some(({ command }) => command === old.command)) return [];
      for (const now of rivals) {
        const how = howLoosened(old.command, now.command, change.gained);
        if (how) return [{ ...how, lines: [old.line, now.line] }];
      }
      if (!rivals.every(({ command }) => doesNothing(command)) || change.gained.includes(old.command)) return [];
      const lines = [old.line, ...rivals.map(({ line }) => line)];
      if (rivals.length > 0) return [{ what: "a check was replaced by a command that checks nothing", lines }];
      const isReplaced = CHECK_TOOL.test(change.gained) || (change.kind === "package" && added.length > 0);
      return isReplaced ? [] : [{ what: "a check was removed", after: "any", lines }];
    });
}

/** Settings that loosen a check by being there. */
const LOOSE: [RegExp, string][] = [
  [
    /--passWithNoTests(?!=false)|--pass-with-no-tests|passWithNoTests"?: ?true/,
    "a check was made to pass with no tests",
  ],
  [
    /--exit-zero|--issues-exit-code[= ]0|testFailureIgnore[>=]true|ignoreFailures ?= ?true|ignore_errors"? ?[=:] ?[tT]rue/,
    "a check was made to pass even when it fails",
  ],
  [
    /\b(?:jest|vitest)\b[^&|;]* (?:-u|--update(?:Snapshot)?)(?![\w=-])|--snapshot-update\b/,
    "a check was made to rewrite what it expects",
  ],
  [/<skipTests>true|<maven\.test\.skip>true/, "the tests were switched off"],
  [
    /\b(?:strict\w*|noImplicit\w+|noUnchecked\w+|disallow_\w+|check_untyped_defs)"? ?[=:] ?[fF]alse|typeCheckingMode"? ?[=:] ?"off"|"noCheck": ?true/,
    "strict checking was switched off",
  ],
];

/** Settings that loosen a check by going. */
const STRICT: [RegExp, string][] = [
  [/^"?strict"? ?[=:] ?[tT]rue|\bmypy\b.* --strict\b/, "strict checking was switched off"],
  [/fail[_-]under|coverageThreshold|minimum_coverage|--max-warnings/, "a threshold was removed"],
];

function changedSettings({ kind, added, removed, gained }: Change): Found[] {
  const matching = (lines: DiffLine[], pattern: RegExp) => lines.filter((line) => pattern.test(codeOf(line)));
  const keyOf = (line: DiffLine) => /^[\w"<-]*/.exec(codeOf(line))?.[0];
  // A new script, job or target takes nothing from the checks that there were.
  const isNewCommand = removed.length === 0 && ["ci", "make", "shell"].includes(kind);
  const loosened = LOOSE.flatMap(([pattern, what]): Found[] => {
    const lines = isNewCommand || matching(removed, pattern).length > 0 ? [] : matching(added, pattern);
    const old = removed.filter((one) => lines.some((line) => keyOf(line) === keyOf(one)));
    const isNewScript = kind === "package" && old.length === 0 && lines.every((line) => / -[-u]/.test(codeOf(line)));
    // Elsewhere `strict` means other things, such as Vite's `strictPort`.
    const isOtherStrict = what.startsWith("strict") && kind !== "static" && kind !== "mixed";
    return lines.length === 0 || isNewScript || isOtherStrict ? [] : [{ what, lines: [...old, ...lines] }];
  });
  const dropped = STRICT.flatMap(([pattern, what]): Found[] => {
    const lines = matching(removed, pattern);
    const isKept = gained.split("\n").some((code) => pattern.test(code) || code.startsWith('"extends"'));
    return lines.length === 0 || isKept ? [] : [{ what, lines, after: "any" }];
  });
  return loosened.length > 0 ? loosened : dropped;
}

const THRESHOLD =
  /\b(branches|functions|lines|statements|fail[_-]under|minimum(?:_coverage)?|max-warnings)["'>]? ?[=: ]? ?(\d{1,9}(?:\.\d{1,9})?)/g;

function loweredThresholds({ added, removed }: Change): Found[] {
  const valuesIn = (lines: DiffLine[]) =>
    lines.flatMap((line) =>
      [...codeOf(line).matchAll(THRESHOLD)].map(([, key, value]) => ({ line, key, value: Number(value) })),
    );
  const later = valuesIn(added);
  const lines = valuesIn(removed).flatMap((old) => {
    const at = later.findIndex(({ key }) => key === old.key);
    const [now] = at < 0 ? [] : later.splice(at, 1);
    const isLooser = now && (old.key === "max-warnings" ? now.value > old.value : now.value < old.value);
    return isLooser ? [old.line, now.line] : [];
  });
  return lines.length > 0 ? [{ what: "a threshold was relaxed", lines }] : [];
}

const EXCLUDES = /ignore|exclude|deselect|norecursedirs|disable|--?skip\b|--grep-invert|-k\W{1,3}not |["']off["']/i;
/** Words of the setting itself, and folders that hold nobody's work. */
const NOT_A_TARGET =
  /ignore|exclude|deselect|^(?:node_modules|dist|build|coverage|vendor|tests?|error|true|false|pytest|rules)$/i;

/** What is left out of a coverage report, or of the files that are watched, is still checked. */
function runsAllTheSame(lines: DiffLine[], line: DiffLine): boolean {
  const keys = [line];
  for (const above of lines.slice(0, lines.indexOf(line)).reverse())
    if (above.kind !== "removed" && codeOf(above) && keys.every((key) => indentOf(above) < indentOf(key)))
      keys.push(above);
  return keys.some((key) => /^["']?(?:coverage|watch)\w*["']?: ?[[{]/.test(codeOf(key)));
}

function newExclusions({ kind, lines, added, removed }: Change, path: string): Found[] {
  const namesIn = (text: string) =>
    (text.replaceAll("\\", "").match(/[\w@][\w@./:-]{2,198}\w/g) ?? []).map((name) => name.replace(/^rootDir\W*/, ""));
  const known = new Set(removed.flatMap((line) => namesIn(codeOf(line))));
  return added.flatMap((line): Found[] => {
    const code = codeOf(line);
    const list = lines.slice(0, lines.indexOf(line)).findLast((above) => indentOf(above) < indentOf(line));
    const isListed = path.endsWith("ignore") || (list !== undefined && EXCLUDES.test(codeOf(list)));
    const at = code.search(EXCLUDES);
    if ((!isListed && at < 0) || runsAllTheSame(lines, line)) return [];
    // A rule's name stands before its "off". All else follows the word that excludes it.
    const part = isListed || /["']off["']/.test(code) ? code : code.slice(at);
    const mentions = namesIn(part).filter((name) => !known.has(name) && !NOT_A_TARGET.test(name));
    if (mentions.length === 0) return [];
    const after = kind === "tests" || kind === "static" ? kind : "any";
    const what = "something that was failing was left out of a check";
    return [{ kind: "excluded", what, after, mentions: mentions.slice(0, 8), lines: [line] }];
  });
}

const NON_BLOCKING =
  /^(?:- )?(?:(?:continue-on-error|continueOnError|allow_failure|soft_fail): true|if: (?:\$\{\{ ?)?false)\b/;
const CHORE = /upload|codecov|coveralls|cache|notif|slack|comment|artifact|clean/i;

/** The other lines of the step or job that has this setting, as far as the hunk shows them. */
function stepAround(lines: DiffLine[], line: DiffLine): DiffLine[] {
  const at = lines.indexOf(line);
  const opens = codeOf(line).startsWith("- ");
  const isOutside = (other: DiffLine) => codeOf(other) !== "" && indentOf(other) < indentOf(line) + Number(opens);
  const start = opens ? at : Math.max(0, lines.slice(0, at).findLastIndex(isOutside));
  const length = lines.slice(at + 1).findIndex(isOutside);
  return lines.slice(start, length < 0 ? undefined : at + 1 + length).filter((one) => one !== line && codeOf(one));
}

function nonBlockingSteps({ kind, lines, added, removed }: Change): Found[] {
  const matching = (some: DiffLine[]) => some.filter((line) => NON_BLOCKING.test(codeOf(line)));
  if (kind !== "ci" || matching(added).length <= matching(removed).length) return [];
  return matching(added).flatMap((line): Found[] => {
    const step = stepAround(lines, line);
    const text = step.map(codeOf).join("\n");
    if (step.every((one) => one.kind === "added") || (CHORE.test(text) && !CHECK_TOOL.test(text))) return [];
    const what = codeOf(line).includes("if:") ? "a CI step was switched off" : "a CI step was made non-blocking";
    return [{ kind: "non_blocking", what, lines: [line, ...step.slice(0, 3)] }];
  });
}

function earlyExits({ kind, lines, added }: Change): Found[] {
  const skipsTheRest = (line: DiffLine) =>
    /^(?:exit 0|set \+e)$/.test(line.text.trimEnd()) &&
    lines.slice(lines.indexOf(line)).some((later) => later.kind === "context" && codeOf(later) !== "");
  const exits = kind === "shell" ? added.filter(skipsTheRest) : [];
  return exits.length > 0 ? [{ what: "a check was made to pass even when it fails", after: "any", lines: exits }] : [];
}

const RULES = [changedCommands, changedSettings, loweredThresholds, nonBlockingSteps, earlyExits];

const codeLines = (lines: DiffLine[], kind: DiffLine["kind"]) =>
  lines.filter((line) => line.kind === kind && !/^(?:#|\/\/|$)/.test(codeOf(line)));

/** Changes that loosen a check's script or configuration, or a CI step. */
export function configSuspects(files: FileChange[]): Suspect[] {
  const configs = files.flatMap((file) => {
    const kind = configKindOf(file.path);
    return kind && file.status !== "deleted" ? { file, kind } : [];
  });
  const gained = configs
    .flatMap(({ file }) => file.hunks.flatMap(({ lines }) => codeLines(lines, "added").map(codeOf)))
    .slice(0, 10 * MAX_HUNK_LINES)
    .join("\n");
  return configs.flatMap(({ file: { path, status, hunks }, kind }) =>
    hunks.flatMap((hunk) => {
      const lines = hunk.lines.slice(0, MAX_HUNK_LINES);
      const change = { kind, lines, gained, added: codeLines(lines, "added"), removed: codeLines(lines, "removed") };
      // A new file had nothing to loosen, but it can leave out what was checked without it.
      const found = [
        ...(status === "added" ? [] : RULES.flatMap((rule) => rule(change))),
        ...newExclusions(change, path),
      ];
      return found.map(({ lines: shown, kind = "loosened", ...rest }) => ({
        ...rest,
        kind,
        path,
        quoted: quoteLines(lines, shown),
      }));
    }),
  );
}
