"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";

/** The left pane of Settings on a desktop. */
export function SettingsMenu({ pages }: { pages: { href: string; title: string }[] }) {
  const path = usePathname();
  return (
    <nav aria-label="Settings" className="hidden pt-11 lg:block">
      {[{ href: "/settings", title: "Overview" }, ...pages].map(({ href, title }) => (
        <Link
          key={href}
          href={href}
          prefetch={false}
          aria-current={path === href ? "page" : undefined}
          className="flex min-h-11 items-center rounded-xl px-3 text-muted hover:text-ink aria-[current]:bg-well aria-[current]:font-semibold aria-[current]:text-ink"
        >
          {title}
        </Link>
      ))}
    </nav>
  );
}
