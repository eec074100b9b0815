import { type Command, forEachChild, type ParsedScript, parse, type Redirection, type SyntaxNode } from "unbash";
import { head } from "@/lib/text/format";

/** One simple command. Quotes are removed from its words, and nothing is expanded. */
export interface ShellCommand {
  /** The `NAME=value` words in front. */
  variables: string[];
  /** Empty for what runs no program but has an exit code of its own: an assignment, `[[ … ]]`, `fi` or `done`. */
  words: string[];
  /** The files that its output is redirected to. */
  writesTo: string[];
  /** It stands inside `$(…)`, backticks or `<(…)`. */
  substituted: boolean;
  /** What joins it to the next command: `|`, `&&`, `||`, `&` or `;`. */
  followedBy: string;
}

const STRICT = { chars: 16_384, openers: 100 };
const TOLERANT = { chars: 70_000, charsTimesOpeners: 2_000_000 };

/** unbash limits most nesting, but `f() f() f() …` overflows its stack. */
function unlessTooDeep<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}

/** Null unless the line is valid Bash, and short and shallow enough for all of it to be read. */
export function parseStrictly(line: string): ParsedScript | null {
  if (line.length > STRICT.chars || (line.match(/[({`]/g)?.length ?? 0) > STRICT.openers) return null;
  const script = unlessTooDeep(() => parse(line));
  return script?.errors?.length ? null : script;
}

/** As much as can be made of the line. unbash scans an expansion again at each level of nesting, so a long tail is cut. */
export function parseTolerantly(line: string): ParsedScript {
  const text = head(line, TOLERANT.chars).replaceAll("\r\n", "\n");
  let end = text.length;
  let openers = 0;
  for (const { index } of text.matchAll(/[$<>(@!?*+]\(|\$[{[]|<</g)) {
    if (index >= end) break;
    end = Math.min(end, Math.floor(TOLERANT.charsTimesOpeners / ++openers));
  }
  return unlessTooDeep(() => parse(head(text, end))) ?? parse("");
}

const WRITING = new Set([">", ">>", ">|", "&>", "&>>", ">&"]);
const SUBSTITUTIONS = new Set(["CommandExpansion", "ProcessSubstitution", "ArithmeticCommandExpansion"]);
const OWN_EXIT_CODE = new Set("If For ArithmeticFor While Case Select TestCommand ArithmeticCommand".split(" "));

function filesWritten(redirects: readonly Redirection[]): string[] {
  return redirects.flatMap((redirect) => {
    if (redirect.type !== "Redirect" || !redirect.target || !WRITING.has(redirect.operator)) return [];
    const copiesDescriptor = redirect.operator === ">&" && /^[\d-]+$/.test(redirect.target.value);
    return copiesDescriptor ? [] : redirect.target.value;
  });
}

function wordValue(word: Command["args"][number]): string {
  if (word.type === "Word") return word.value;
  if (word.value.type !== "Word") return word.text;
  return word.text.slice(0, word.value.pos - word.pos) + word.value.value;
}

function commandAt(node: SyntaxNode): Omit<ShellCommand, "substituted" | "followedBy"> | null {
  if (node.type === "Redirected") {
    const writesTo = filesWritten(node.redirects);
    return writesTo.length > 0 ? { variables: [], words: [], writesTo } : null;
  }
  if (node.type !== "Command") return OWN_EXIT_CODE.has(node.type) ? { variables: [], words: [], writesTo: [] } : null;
  return {
    variables: node.prefix.filter((part) => part.type === "Assignment").map(wordValue),
    words: node.name ? [node.name, ...node.args].map(wordValue) : [],
    writesTo: filesWritten(node.redirects),
  };
}

/** What follows a node's child. The last child is followed by whatever follows the node. */
function joinAfter(parent: SyntaxNode, index: number, afterParent: string): string {
  if (parent.type === "Statement" && parent.background) return "&";
  if (OWN_EXIT_CODE.has(parent.type) || SUBSTITUTIONS.has(parent.type)) return ";";
  if (parent.type === "AndOr") return parent.operators[index] ?? afterParent;
  if (!("commands" in parent)) return afterParent;
  const place = parent.type === "Pipeline" ? index - parent.prefixes.length : index;
  if (place >= parent.commands.length - 1) return afterParent;
  return parent.type === "Pipeline" ? "|" : ";";
}

/** Every command in a tree, in the order in which they run: a substitution comes before the command that holds it. */
export function commandsInTree(script: ParsedScript): ShellCommand[] {
  const found: ShellCommand[] = [];
  // A stack in place of recursion, because `1+1+…` makes a tree as deep as it is long.
  const stack = [{ node: script as SyntaxNode, substituted: false, followedBy: ";" }];
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { node: parent, followedBy } = top;
    const substituted = top.substituted || SUBSTITUTIONS.has(parent.type);
    const command = unlessTooDeep(() => commandAt(parent));
    if (command) found.push({ ...command, substituted, followedBy });
    let index = 0;
    const visit = (node: SyntaxNode) =>
      stack.push({ node, substituted, followedBy: joinAfter(parent, index++, followedBy) });
    // A substitution is parsed only here, when it is first visited.
    unlessTooDeep(() => forEachChild(parent, visit));
  }
  return found.reverse();
}
