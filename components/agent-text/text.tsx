import { ArrowUpRight } from "lucide-react";
import { Children, type ReactNode } from "react";
import { plainText, revealHidden, webLink } from "@/lib/protocol/present/agent-text";
import { clip } from "@/lib/protocol/text";

/** Past this many, the names of hidden characters are still shown, without a mark around each. */
const MAX_MARKS = 500;

/** Every other piece wrapped. The pieces have no identity but their place. */
const alternate = (pieces: string[], wrap: (piece: string) => ReactNode) =>
  Children.toArray(pieces.map((piece, at) => (at % 2 ? wrap(piece) : piece)));

/** Text that will be run or written, character for character. */
export function Exact({ children }: { children: string }) {
  const pieces = revealHidden(children);
  if (pieces.length > MAX_MARKS) return pieces.join("");
  return alternate(pieces, (name) => <mark className="rounded bg-warn-soft font-semibold text-warn">{name}</mark>);
}

/** An agent's words, cut to `max` characters. */
export function Words({ children, max = 2000 }: { children: string; max?: number }) {
  return <bdi>{clip(plainText(children), max)}</bdi>;
}

/** One of Loopwatch's sentences, in which commands and names stand in backticks. */
export function Sentence({ children }: { children: string }) {
  const pieces = clip(plainText(children), 2000).split(/`([^`]+)`/);
  return alternate(pieces, (name) => (
    <code className="font-mono text-[0.875em]">
      <Exact>{name}</Exact>
    </code>
  ));
}

/** A link that an agent gave. Anything but a web address stays text. */
export function OutsideLink({ url, label }: { url?: string | null; label?: string }) {
  const href = webLink(url);
  if (!href) return <Words max={300}>{[label, url].filter(Boolean).join(": ")}</Words>;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer" className="inline-flex min-h-11 items-center gap-1">
      <span>
        {label && <Words max={200}>{`${label} · `}</Words>}
        <span className="underline underline-offset-2">{new URL(href).host}</span>
      </span>
      <ArrowUpRight aria-hidden className="size-3.5" />
    </a>
  );
}
