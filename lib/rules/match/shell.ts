import { forEachChild, type ParsedScript, parse, type SyntaxNode } from "unbash";

/** The parser slows down on deep nesting, so it is only given what is short and shallow. */
const MAX_CHARS = 16_384;
const MAX_OPENERS = 100;
const MAX_SHELLS_DEEP = 3;

/** Control characters, invisible ones, what a NUL is stored as, and the curly quotes that PowerShell takes for real ones. */
const UNSAFE = /(?!\t)[\p{C}\p{Zl}\p{Zp}\u2018-\u201f\ufffd\\]/u;
/** A shell in a terminal expands `!` from its history even between double quotes, unless it ends a word. */
const QUOTED = /'[^']*'|"(?:[^"$`!]|!(?=[ "]))*"/g;
/** Unquoted text that no common shell expands. `~` does only at a word's start or after `=` or `:`; zsh expands `=word`. */
const BARE = /^(?!=)(?:[\w@%+=:,./-]|(?<=\w)~)+$/;
const SHELL = /(?:^|\/)(?:ba|z|da|k)?sh$/;

function parseBounded(source: string): ParsedScript | null {
  if (source.length > MAX_CHARS || (source.match(/[({`]/g)?.length ?? 0) > MAX_OPENERS) return null;
  const script = parse(source);
  return script.errors?.length ? null : script;
}

/**
 * The words of one simple command in which nothing is expanded, redirected or assigned, so that they are exactly what
 * the program gets. Null for anything else.
 */
export function plainWords(line: string): string[] | null {
  const source = line.endsWith("\n") ? line.slice(0, -1) : line;
  const [statement, second] = (UNSAFE.test(source) ? null : parseBounded(source))?.commands ?? [];
  const command = statement?.command;
  if (second || command?.type !== "Command" || !command.name || command.prefix.length > 0) return null;
  const words: string[] = [];
  let end = 0;
  for (const word of [command.name, ...command.suffix]) {
    if (word.type !== "Word" || !BARE.test(word.text.replace(QUOTED, "-"))) return null;
    // The tree leaves out comments and a closing `;` or `&`, so every character is accounted for here.
    if (/[^ \t]/.test(source.slice(end, word.pos))) return null;
    words.push(word.value);
    end = word.end;
  }
  return /[^ \t]/.test(source.slice(end)) ? null : words;
}

/** The script that these words hand to another shell, if they do. */
function innerScript(words: string[]): string | undefined {
  if (words[0] === "eval") return words.slice(1).join(" ");
  const shell = words.findIndex((word) => SHELL.test(word));
  const option = words.findIndex((word, index) => index > shell && /^-[a-z]{0,4}c$/.test(word));
  return shell === -1 || option === -1 ? undefined : words[option + 1];
}

/** Every command anywhere in a line: in lists, pipes, substitutions and `sh -c`. Null if it does not parse. */
export function everyCommand(source: string, depth = 0): string[][] | null {
  const script = parseBounded(source);
  if (!script) return null;
  const found: string[][] = [];
  const todo: SyntaxNode[] = [script];
  for (let node = todo.pop(); node; node = todo.pop()) {
    forEachChild(node, (child) => todo.push(child));
    if (node.type !== "Command" || !node.name) continue;
    const words = [node.name, ...node.args].map((word) => (word.type === "Word" ? word.value : word.text));
    const inner = depth < MAX_SHELLS_DEEP ? innerScript(words) : undefined;
    found.push(words, ...((inner && everyCommand(inner, depth + 1)) || []));
  }
  return found;
}

/** A command line that gives exactly these words. */
export function quoteWords(words: string[]): string {
  const quote = (word: string) => `'${word.replaceAll("'", `'"'"'`)}'`;
  const isBare = (word: string, index: number) => BARE.test(word) && !(index === 0 && word.includes("="));
  return words.map((word, index) => (isBare(word, index) ? word : quote(word))).join(" ");
}
