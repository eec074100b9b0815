import type { Command, SyntaxNode } from "unbash";
import { parseStrictly } from "./parse";

/** Control characters, invisible ones, what a NUL is stored as, and the curly quotes that PowerShell takes for real ones. */
const UNSAFE = /(?!\t)[\p{C}\p{Zl}\p{Zp}\u2018-\u201f\ufffd\\]/u;
/** A shell in a terminal expands `!` from its history even between double quotes, unless it ends a word. */
const QUOTED = /'[^']*'|"(?:[^"$`!]|!(?=[ "]))*"/g;
/** Unquoted text that no common shell expands. `~` does only at a word's start or after `=` or `:`; zsh expands `=word`. */
const BARE = /^(?!=)(?:[\w@%+=:,./-]|(?<=\w)~)+$/;

/** zsh also expands `=word` after empty quotes. */
const isLiteral = (text: string) => BARE.test(text.replace(/^(?:''|"")+(?==)/, "").replace(QUOTED, "-"));

/** Between standard streams, or with /dev/null. Not `&>`, which dash reads as `&` and the start of another command. */
const HARMLESS_REDIRECT = /^(?:[12]?>&[12]|(?:[12]?>>?|0?<) ?\/dev\/null)$/;
const JOIN = /^[ \t]*(&&|\|\||;|\|)[ \t]*$/;
const BLANK = /^[ \t]*$/;

const MAX_COMMANDS = 20;

/** A simple command in which nothing is expanded or assigned, so that its words are exactly what the program gets. */
export interface PlainCommand {
  words: string[];
  /** What joins it to the command before: `&&`, `||`, `;` or `|`. The first has `;`. */
  joinedBy: string;
  redirected: boolean;
}

/** A null stands for anything else, such as a subshell or a loop. */
function simpleCommands(node: SyntaxNode): (Command | null)[] {
  if (node.type === "Command") return [node];
  if (node.type === "Statement") return simpleCommands(node.command);
  const isList = node.type === "Script" || node.type === "AndOr" || node.type === "Pipeline";
  return isList ? node.commands.flatMap(simpleCommands) : [null];
}

function readCommand({ name, prefix, suffix }: Command, source: string) {
  if (!name || prefix.length > 0) return null;
  const words: string[] = [];
  let end = name.pos;
  for (const part of [name, ...suffix]) {
    if (part !== name && !/^[ \t]+$/.test(source.slice(end, part.pos))) return null;
    if (part.type === "Word" && isLiteral(part.text)) words.push(part.value);
    else if (part.type !== "Redirect" || !HARMLESS_REDIRECT.test(source.slice(part.pos, part.end))) return null;
    end = part.end;
  }
  return { words, redirected: words.length <= suffix.length, start: name.pos, end };
}

/** The commands of a line that holds only plain ones, joins and harmless redirects. Null for any other line. */
export function plainCommands(line: string): PlainCommand[] | null {
  const source = line.endsWith("\n") ? line.slice(0, -1) : line;
  const script = UNSAFE.test(source) ? null : parseStrictly(source);
  const nodes = script ? simpleCommands(script) : [];
  if (nodes.length === 0 || nodes.length > MAX_COMMANDS) return null;
  const commands: PlainCommand[] = [];
  let end = 0;
  for (const node of nodes) {
    const read = node && readCommand(node, source);
    if (!read) return null;
    // Every character is accounted for here, which leaves no room for a comment, `&`, `|&`, `!` or `time`.
    const gap = source.slice(end, read.start);
    const joinedBy = commands.length === 0 ? BLANK.test(gap) && ";" : JOIN.exec(gap)?.[1];
    if (!joinedBy) return null;
    commands.push({ words: read.words, joinedBy, redirected: read.redirected });
    end = read.end;
  }
  return BLANK.test(source.slice(end)) ? commands : null;
}

/** The words of a line that is one plain command with no redirect. Null for anything else. */
export function plainWords(line: string): string[] | null {
  const [only, second] = plainCommands(line) ?? [];
  return only && !second && !only.redirected ? only.words : null;
}

/** A command line that gives exactly these words. */
export function quoteWords(words: string[]): string {
  const quote = (word: string) => `'${word.replaceAll("'", `'"'"'`)}'`;
  const isBare = (word: string, index: number) => BARE.test(word) && !(index === 0 && word.includes("="));
  return words.map((word, index) => (isBare(word, index) ? word : quote(word))).join(" ");
}
