import Link from "next/link";
import type { ReactNode } from "react";
import { AgentText } from "@/components/agent-text/text";
import { LinkPending } from "@/components/ui/link-pending";
import { CARD } from "@/lib/present/request";

/** The top of a card. Its link covers the whole card, so controls stand above it with `relative`. */
export function CardHeading({
  figure,
  href,
  title,
  about,
}: {
  /** At the right of the title. */
  figure: ReactNode;
  /** Absent for a card of several requests, which lists them. */
  href?: string;
  title: string;
  /** A line under the title. */
  about: ReactNode;
}) {
  const words = <AgentText max={CARD.titleChars}>{title}</AgentText>;
  return (
    <div>
      <div className="flex items-baseline justify-between gap-3">
        <h3 className="min-w-0 font-semibold leading-snug">
          {href ? (
            <Link
              href={href}
              prefetch={false}
              data-item
              className="outline-none after:absolute after:inset-0 after:rounded-2xl after:outline-ask focus-visible:after:outline-2"
            >
              {words}
              <LinkPending />
            </Link>
          ) : (
            words
          )}
        </h3>
        <span className="shrink-0 text-ask text-sm tabular-nums">{figure}</span>
      </div>
      <p className="line-clamp-2 text-muted text-sm">{about}</p>
    </div>
  );
}
