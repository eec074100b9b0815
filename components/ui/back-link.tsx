"use client";

import { ChevronLeft } from "lucide-react";
import { usePathname, useSearchParams } from "next/navigation";
import { createContext, type ReactNode, useContext, useState } from "react";
import { ButtonLink } from "./button";

export interface Back {
  href: string;
  label: string;
  /** It holds only where no list led here, as from a notification. */
  isFallback?: boolean;
}

const LISTS = new Map([
  ["", "Now"],
  ["history", "History"],
  ["insights", "Insights"],
]);

const LastList = createContext<Back | null>(null);

/** Remembers the list that was last open, with its filters. */
export function LastListProvider({ children }: { children: ReactNode }) {
  const [path, query] = [usePathname(), useSearchParams().toString()];
  const [last, setLast] = useState<Back | null>(null);
  const label = LISTS.get(path.split("/")[1] ?? "");
  const href = query ? `${path}?${query}` : path;
  if (label && href !== last?.href) setLast({ href, label });
  return <LastList value={last}>{children}</LastList>;
}

export function BackLink(given: Back) {
  const last = useContext(LastList);
  const { href, label } = (given.isFallback && last) || given;
  return (
    <ButtonLink variant="quiet" href={href} data-shortcut="u" className="-ml-1 min-w-0 pr-2">
      <ChevronLeft aria-hidden className="-mr-1 size-4" />
      <span className="truncate">{label}</span>
    </ButtonLink>
  );
}
