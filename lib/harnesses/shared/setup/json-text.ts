// The package's main file loads its parts in a way that cannot be bundled.
import {
  findNodeAtLocation,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser/lib/esm/main.js";
import { isObject, type JsonObject } from "@/lib/values/json";

/** What is wrong with a settings file's content, as the end of a sentence. */
export class SettingsError extends Error {}

export function parseSettings(text: string, comments: boolean): JsonObject {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { disallowComments: !comments, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const what = printParseErrorCode(first.error)
      .replace(/(?<=[a-z])[A-Z]/g, " $&")
      .toLowerCase();
    throw new SettingsError(`it is not valid JSON (${what}, line ${text.slice(0, first.offset).split("\n").length})`);
  }
  if (value !== undefined && !isObject(value)) throw new SettingsError("it is not a JSON object");
  return value ?? {};
}

type Path = (string | number)[];

const endOf = (node: Node) => node.offset + node.length;
const depthOf = ({ parent }: Node): number => (parent ? depthOf(parent) + (parent.type === "property" ? 0 : 1) : 0);

/** Writes in the file's own indentation and line ends. */
function styleOf(text: string) {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const newLine = (depth: number) => (text.includes("\r\n") ? "\r\n" : "\n") + indent.repeat(depth);
  const print = (value: unknown, depth: number) => JSON.stringify(value, null, indent).replaceAll("\n", newLine(depth));
  return { newLine, print };
}

/** Adds a last entry, after any comment that the one before it has. */
function append(text: string, parent: Node, key: string | number, value: unknown): string {
  const { newLine, print } = styleOf(text);
  const [depth, last] = [depthOf(parent) + 1, parent.children?.at(-1)];
  const from = last ? endOf(last) : parent.offset + 1;
  const gap = text.slice(from, endOf(parent) - 1);
  const comments = gap.trimEnd();
  const entry = (parent.type === "object" ? `${JSON.stringify(key)}: ` : "") + print(value, depth);
  const closing = gap === "" && !last ? newLine(depth - 1) : "";
  const rest = text.slice(from + comments.length);
  return `${text.slice(0, from)}${last ? "," : ""}${comments}${newLine(depth)}${entry}${closing}${rest}`;
}

/** Undoes `append`, wherever the entry has got to since. */
function cut(text: string, entry: Node, parent: Node): string {
  const siblings = parent.children ?? [];
  const place = siblings.indexOf(entry);
  const [previous, next] = [siblings[place - 1], siblings[place + 1]];
  const [from, to] = [previous ? endOf(previous) : parent.offset + 1, next ? next.offset : endOf(parent) - 1];
  let [before, after] = [text.slice(from, entry.offset), text.slice(endOf(entry), to)];
  if (next) after = withoutComma(after);
  else before = withoutComma(before);
  // A line comment needs the end of its line.
  if (!before.includes("//") || /^\r?\n/.test(after)) before = before.trimEnd();
  const left = siblings.length === 1 && !(before + after).trim() ? "" : before + after;
  return text.slice(0, from) + left + text.slice(to);
}

function withoutComma(gap: string): string {
  const commentOrComma = /\/\/.*|\/\*[\s\S]*?\*\/|,/g;
  return gap.replace(commentOrComma, (found) => (found === "," ? "" : found));
}

/**
 * Sets one value, or removes it if undefined. An index of -1 appends. The parser's own `modify` would reformat the
 * neighbouring lines and drop comments beside what it removes.
 */
export function edit(text: string, path: Path, value: unknown): string {
  const root = parseTree(text);
  if (!root) return edit(`${text}${styleOf(text).newLine(0)}{}`, path, value);
  const node = findNodeAtLocation(root, path);
  const entry = node?.parent?.type === "property" ? node.parent : node;
  if (value === undefined) return entry?.parent ? cut(text, entry, entry.parent) : text;
  if (node) return text.slice(0, node.offset) + styleOf(text).print(value, depthOf(node)) + text.slice(endOf(node));
  const [above, key = ""] = [path.slice(0, -1), path.at(-1)];
  const parent = findNodeAtLocation(root, above);
  return parent
    ? append(text, parent, key, value)
    : edit(text, above, typeof key === "number" ? [value] : { [key]: value });
}
