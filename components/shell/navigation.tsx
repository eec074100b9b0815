"use client";

import { Activity, ChartColumn, History, Settings } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { useState } from "react";
import { LinkPending } from "@/components/ui/link-pending";
import { Logo } from "./logo";

const TABS = [
  { href: "/", label: "Now", Icon: Activity, shortcut: "n" },
  { href: "/history", label: "History", Icon: History, shortcut: "h" },
  { href: "/insights", label: "Insights", Icon: ChartColumn, shortcut: "i" },
  { href: "/settings", label: "Settings", Icon: Settings, shortcut: "," },
];

/** A run or a request belongs to the tab that it was opened from, and to none if a link led straight to it. */
function useCurrentTab() {
  const path = usePathname();
  const own = TABS.find(({ href }) => href === `/${path.split("/")[1]}`)?.href;
  const [last, setLast] = useState(own);
  if (own && own !== last) setLast(own);
  return own ?? last;
}

/** Bottom tabs on a phone, where a screen's own action bar takes their place, and a sidebar on a desktop. */
export function Navigation({ waiting }: { waiting: number }) {
  const current = useCurrentTab();
  return (
    <nav
      aria-label="Main"
      className="fixed inset-x-0 bottom-0 z-20 flex border-line border-t bg-card pb-[env(safe-area-inset-bottom)] max-lg:group-has-data-action-bar/shell:hidden lg:top-0 lg:right-auto lg:w-56 lg:flex-col lg:gap-1 lg:border-t-0 lg:border-r lg:p-3"
    >
      <div className="hidden px-2 pt-2 pb-5 lg:block">
        <Logo />
      </div>
      {TABS.map(({ href, label, Icon, shortcut }) => (
        <Link
          key={href}
          href={href}
          prefetch={false}
          data-shortcut={shortcut}
          aria-current={href === current ? "page" : undefined}
          className="relative flex min-h-14 flex-1 flex-col items-center justify-center gap-0.5 text-muted text-xs -outline-offset-2 hover:text-ink aria-[current]:font-semibold aria-[current]:text-ink lg:min-h-11 lg:flex-none lg:flex-row lg:justify-start lg:gap-3 lg:rounded-xl lg:px-3 lg:text-base lg:aria-[current]:bg-well"
        >
          <Icon aria-hidden className="size-5" />
          {label}
          <LinkPending />
          {href === "/" && waiting > 0 && (
            <span className="absolute top-1 left-1/2 ml-2 min-w-4.5 rounded-full bg-ask px-1 text-center font-semibold text-page text-xs leading-4.5 lg:static lg:ml-auto">
              {waiting}
              <span className="sr-only"> waiting</span>
            </span>
          )}
        </Link>
      ))}
      <p className="mt-auto hidden px-3 pb-4 text-muted text-sm lg:block">
        Press <kbd className="rounded border border-line bg-well px-1.5 font-mono">?</kbd> for shortcuts
      </p>
    </nav>
  );
}
