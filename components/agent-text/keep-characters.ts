// Markdown drops whatever it takes for its own marks, and paths, globs, diffs and commands are full of those. So only the
// markup that is named in `keep` may lose its marks. All else is shown as it was sent.

import type { Nodes, Root, Table, Text } from "mdast";
import { webLink } from "@/lib/present/agent-text";
import { isBold, isItalic, type Source } from "@/lib/present/markup";

/** The parser's names for syntax that is read as plain text. */
const NOT_PARSED = [
  "autolink",
  "characterEscape",
  "characterReference",
  "definition",
  "gfmFootnoteCall",
  "gfmFootnoteDefinition",
  "gfmPotentialFootnoteCall",
  "hardBreakEscape",
  "htmlFlow",
  "htmlText",
  "labelStartImage",
  "setextUnderline",
  "strikethrough",
  "tasklistCheck",
  "thematicBreak",
];

function sourceOf({ position }: Nodes, all: string): Source {
  const [start = 0, end = 0] = [position?.start.offset, position?.end.offset];
  const before = all.slice(all.lastIndexOf("\n", start) + 1, start);
  return { before, sent: all.slice(start, end), after: all.slice(end).split("\n", 1)[0] ?? "" };
}

/** `> out.txt` is a redirection, and `> tsc` a line of npm's output. */
const QUOTED_PROSE = /^> (?:\*\*|["“])?\p{Lu}[\p{L}'’]*[:,*]* \S+ \S/u;

/** Markdown drops the cells of a row that is longer than the first, and the backslash of `\|`. */
const isWholeTable = ({ children: rows }: Table, sent: string) =>
  rows.every(({ children }) => children.length === rows[0]?.children.length) &&
  sent.split("\n").every((line) => /^\s*\|/.test(line)) &&
  !sent.includes("\\|");

const text = (value: string): Text => ({ type: "text", value });

function keep(node: Nodes, all: string): Nodes[] {
  const source = sourceOf(node, all);
  const { before, sent } = source;
  const children = "children" in node ? node.children.flatMap((child) => keep(child, all)) : [];
  const parsed = "children" in node ? Object.assign(node, { children }) : node;
  const between = (mark: string) => [text(mark), ...children, text(mark)];
  const asCode: Nodes = { type: "code", value: sent };
  switch (node.type) {
    case "root":
    case "paragraph":
    case "text":
    case "inlineCode":
    case "tableRow":
    case "tableCell":
      return [parsed];
    case "break":
      return [text("\n")];
    case "list":
      // Spread, so that each item's text is a paragraph, which keeps its line breaks.
      return [Object.assign(node, { spread: true })];
    case "listItem":
      return [{ ...node, data: { hProperties: { dataMarker: /\d+[.)]|[*+-]/.exec(sent)?.[0] } } }];
    case "blockquote":
      return [QUOTED_PROSE.test(sent) ? parsed : { type: "paragraph", children: [text(sent)] }];
    case "emphasis":
      return isItalic(source) ? [parsed] : between(sent.slice(0, 1));
    case "strong":
      return isBold(source) ? [parsed] : between(sent.slice(0, 2));
    case "link": {
      const isBareAddress = !sent.startsWith("[");
      const isWebLink = webLink(node.url) && !node.title && children.length > 0 && !/[\w/\\\]]$/.test(before);
      return [isBareAddress || isWebLink ? parsed : text(sent)];
    }
    case "heading":
      return [/#\s*$/.test(sent) ? { type: "paragraph", children: [text(sent)] } : parsed];
    case "code":
      // All that follows an opening fence on its line is dropped, so that may only be a language's name.
      return [/^```+[\w+#-]{0,20} *\n.*\n\s*```+\s*$/s.test(sent) || !/^\s*(?:```|~~~)/.test(sent) ? node : asCode];
    case "table":
      return [isWholeTable(node, sent) ? parsed : asCode];
    default:
      return [text(sent)];
  }
}

/** A remark plugin. It gives each list item the number or sign that it was sent with, as `data-marker`. */
export function keepCharacters(this: { data(): object }) {
  const data: { micromarkExtensions?: object[] } = this.data();
  data.micromarkExtensions ??= [];
  data.micromarkExtensions.push({ disable: { null: NOT_PARSED } });
  return (tree: Root, file: { toString(): string }) => void keep(tree, file.toString());
}
