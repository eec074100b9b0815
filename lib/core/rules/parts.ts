import { placeCommands, startFolder, UNKNOWN_FOLDER } from "@/lib/core/shell/folders";
import { plainCommands } from "@/lib/core/shell/plain-words";
import { changesShell, runsItsInput } from "@/lib/core/shell/programs";
import { covers, isPlainPath, MAX_PATH_CHARS } from "./paths";
import type { ParsedAction } from "./read-action";

/** Where an action would run, as far as that is known. */
export interface Place {
  /** The root of the run's repository. */
  root?: string;
  cwd?: string;
  uncertainCd?: boolean;
}

export interface CommandPart {
  words: string[];
  /** Every folder in which it may run. */
  folders: string[];
  /** The line changes its folder or its shell, so the same words may mean other files. */
  moved: boolean;
  /** The repository's root, if the line starts in another folder, as it does after an earlier call's `cd`. */
  awayFrom?: string;
  /** It changes what the rest of the line means, so no wildcard approves it. */
  exactOnly: boolean;
}

/** What one rule approves: a command of a line, or the whole of any other action. */
export interface Part {
  action: ParsedAction;
  command?: CommandPart;
  /** False for a `cd` that is known to stay in the repository. */
  needsRule: boolean;
}

const NOT_UNDERSTOOD =
  "Rules approve plain commands joined by `&&`, `||`, `;` or `|`. This line has more, such as a variable, a glob, a substitution, a redirect to a file or a second line.";

/** As with a wildcard, a hidden folder such as `.git` is not covered. */
const isInside = (root: string | undefined, folder: string) =>
  root?.startsWith("/") === true && isPlainPath(root) && covers(`${root}/**`, folder);

/** The parts that must all be approved, or why no rules can approve the action. */
export function partsOf(action: ParsedAction, { root, cwd, uncertainCd }: Place): Part[] | { why: string } {
  if (action.kind !== "command") return [{ action, needsRule: true }];
  const plain = plainCommands(action.line);
  if (!plain) return { why: NOT_UNDERSTOOD };
  if (plain.some(({ words, joinedBy }) => joinedBy === "|" && runsItsInput(words))) {
    return { why: "This line pipes into a program that may run what it is given." };
  }
  const start = startFolder(cwd, action.fields);
  const commands = placeCommands(plain, start);
  if (!commands || commands.some(({ folders }) => folders.some((folder) => folder.length > MAX_PATH_CHARS))) {
    return { why: "This line's folders are too many or too long to be followed." };
  }

  const isList = commands.length > 1;
  const moved = isList && commands.some(({ words, leadsTo }) => leadsTo || changesShell(words));
  const awayFrom = start === root ? undefined : root;
  // An environment may hold a CDPATH, and a field that is not known here may name another folder or machine.
  const knowsFields = Object.entries(action.fields).every(
    ([key, value]) => typeof value === "boolean" || startFolder(undefined, { [key]: value }) !== UNKNOWN_FOLDER,
  );
  // A line of nothing but `cd` needs a rule, since a decision is made in a rule's name.
  let trustsCd = !uncertainCd && knowsFields && commands.some(({ leadsTo }) => !leadsTo);
  return commands.map(({ words, folders, leadsTo }) => {
    trustsCd &&= !changesShell(words);
    const stays = trustsCd && leadsTo?.every((folder) => isInside(root, folder));
    return {
      action,
      command: { words, folders, moved, awayFrom, exactOnly: isList && changesShell(words) },
      needsRule: !stays,
    };
  });
}
