import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { keyedByIndex } from "@/components/ui/keyed";
import { wholeFlags } from "@/components/ui/whole-flags";
import { plainText, revealHidden, webLink } from "@/lib/present/agent-text";
import { clip } from "@/lib/text/format";

/** Past this many, the names of hidden characters are still shown, without a mark around each. */
const MAX_MARKS = 500;

/** Wraps the pieces at odd indexes, and keeps the flags in the others whole. */
const alternate = (pieces: string[], wrap: (piece: string) => ReactNode) =>
  keyedByIndex(pieces.map((piece, at) => (at % 2 ? wrap(piece) : wholeFlags(piece))));

/** Text that will be run or written, character for character. */
export function VerbatimText({ children }: { children: string }) {
  const pieces = revealHidden(children);
  if (pieces.length > MAX_MARKS) return pieces.join("");
  return alternate(pieces, (name) => <mark className="rounded bg-warn-soft font-semibold text-warn">{name}</mark>);
}

/** Untrusted text from an agent, without terminal codes, cut to `max` characters. */
export function AgentText({ children, max = 2000 }: { children: string; max?: number }) {
  return <bdi>{clip(plainText(children), max)}</bdi>;
}

/** One of Loopwatch's sentences, in which commands and names stand in backticks. */
export function Sentence({ children }: { children: string }) {
  const pieces = clip(plainText(children), 2000).split(/`([^`]+)`/);
  return alternate(pieces, (name) => (
    <code className="font-mono text-[0.875em]">
      <VerbatimText>{name}</VerbatimText>
    </code>
  ));
}

/** A link that an agent gave. Anything but a web address stays text. */
export function ExternalLink({ url, label }: { url?: string | null; label?: string }) {
  const href = webLink(url);
  if (!href) return <AgentText max={300}>{[label, url].filter(Boolean).join(": ")}</AgentText>;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer" className="inline-flex min-h-11 items-center gap-1">
      <span>
        {label && <AgentText max={200}>{`${label} · `}</AgentText>}
        <span className="underline underline-offset-2">{new URL(href).host}</span>
      </span>
      <ArrowUpRight aria-hidden className="size-3.5" />
    </a>
  );
}
