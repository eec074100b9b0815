import { ChevronRight } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { classes } from "./classes";
import { LinkPending } from "./link-pending";

const BORDERS = { plain: "border-line", bad: "border-bad", warn: "border-warn/50", ask: "border-ask" };

export function Card({ tone = "plain", className, ...rest }: ComponentProps<"div"> & { tone?: keyof typeof BORDERS }) {
  return <div className={classes("min-w-0 rounded-2xl border bg-card p-4", BORDERS[tone], className)} {...rest} />;
}

/** One card of `Row`s or `LinkRow`s. */
export function CardList({ className, ...rest }: ComponentProps<"ul">) {
  const look = "divide-y divide-line overflow-hidden rounded-2xl border border-line bg-card";
  return <ul className={classes(look, className)} {...rest} />;
}

export function Row({ className, ...rest }: ComponentProps<"li">) {
  return <li className={classes("px-4 py-3", className)} {...rest} />;
}

/** `aside` stands where the chevron would. */
export function LinkRow({ href, aside, children }: { href: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <li>
      <Link
        href={href}
        prefetch={false}
        data-item
        className="flex min-h-11 items-center gap-3 px-4 py-3 -outline-offset-2 hover:bg-page focus-visible:rounded-2xl"
      >
        <div className="min-w-0 flex-1">{children}</div>
        <LinkPending />
        {aside ?? <ChevronRight aria-hidden className="size-4 text-edge" />}
      </Link>
    </li>
  );
}
