import Link from "next/link";
import type { ReactNode } from "react";
import { Words } from "@/components/agent-text/text";
import { LinkPending } from "@/components/ui/link-pending";
import { CARD } from "@/lib/protocol/present/request";

/** The top of a card. Its link covers the whole card, so controls stand above it with `relative`. */
export function CardHeading({
  status,
  href,
  title,
  about,
}: {
  status: ReactNode;
  href: string;
  title: string;
  /** A line each. */
  about: string[];
}) {
  return (
    <div>
      <p className="truncate">{status}</p>
      <h3 className="mt-0.5 font-semibold text-[1.0625rem] leading-snug">
        <Link
          href={href}
          prefetch={false}
          data-item
          className="outline-none after:absolute after:inset-0 after:rounded-2xl after:outline-ask focus-visible:after:outline-2"
        >
          <Words max={CARD.titleChars}>{title}</Words>
          <LinkPending />
        </Link>
      </h3>
      {about.map((line) => (
        <p key={line} className="truncate text-muted text-xs leading-normal">
          <Words>{line}</Words>
        </p>
      ))}
    </div>
  );
}
