import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkGfm from "remark-gfm";
import { wholeFlags } from "@/components/ui/whole-flags";
import { plainText, webLink } from "@/lib/present/agent-text";
import { keepCharacters } from "./keep-characters";

/** The parser's time and depth grow faster than its input, so a text past these is shown as it was written. */
const MAX = { chars: 30_000, lines: 600, marks: 2000, word: 1000, cells: 5000 };
const TOO_DEEP = /^[>\s\d.)*+-]{80}|[*_~]{20}/m;

/** A table's short rows are filled up to the width of its first, so two long lines can make millions of cells. */
function mostCells(text: string): number {
  const cellsIn = (lines: string[]) => lines.length * Math.max(...lines.map((line) => line.split("|").length));
  return text.split("\n\n").reduce((sum, block) => sum + cellsIn(block.split("\n")), 0);
}

const isCheapToParse = (text: string) =>
  text.length <= MAX.chars &&
  text.split("\n").length <= MAX.lines &&
  text.split(/[*_[\]~|`<>\\&@]/).length <= MAX.marks &&
  text.split(/[ \n]/).every(({ length }) => length <= MAX.word) &&
  mostCells(text) <= MAX.cells &&
  !TOO_DEEP.test(text);

/** An agent's headings are not heading elements, so that they cannot be taken for the screen's own. */
const Heading: Components["h1"] = ({ children }) => <p className="pt-1 font-semibold">{children}</p>;

const COMPONENTS: Components = {
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((name) => [name, Heading])),
  a({ href, children }) {
    const link = webLink(href);
    if (!link) return children;
    return (
      <a href={link} title={link} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    );
  },
  p: ({ children }) => <p className="whitespace-pre-wrap">{children}</p>,
  code: ({ children }) => <code>{wholeFlags(children)}</code>,
  blockquote: ({ children }) => <blockquote className="space-y-1 border-edge border-l-2 pl-3">{children}</blockquote>,
  li: ({ node, children }) => (
    <li className="flex gap-2">
      <span className="shrink-0 text-muted tabular-nums">{node?.properties.dataMarker}</span>
      <div className="min-w-0 flex-1 space-y-1">{children}</div>
    </li>
  ),
  // Alignment would come as a style attribute, which the content security policy refuses.
  th: ({ children }) => <th>{children}</th>,
  td: ({ children }) => <td>{children}</td>,
};

const PLUGINS: Options["remarkPlugins"] = [remarkGfm, keepCharacters];

/** HTML stays text, no image is loaded, and only web links can be followed. */
export function Markdown({ children }: { children: string }) {
  const text = plainText(children);
  if (!isCheapToParse(text)) return <p className="whitespace-pre-wrap">{text}</p>;
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
