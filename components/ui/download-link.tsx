"use client";

import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { classes } from "./classes";
import { useDownload } from "./use-download";

interface Props {
  href: string;
  /** In place of the look of a small, quiet link. */
  className?: string;
  children: ReactNode;
}

export function DownloadLink({ href, className = "shrink-0 text-muted text-sm hover:text-ink", children }: Props) {
  const { start, busy } = useDownload(href);
  return (
    <a
      href={href}
      download
      onClick={start}
      aria-busy={busy}
      className={classes("inline-flex min-h-11 items-center gap-1.5 aria-busy:animate-pulse", className)}
    >
      <Download aria-hidden className="size-4 shrink-0" />
      {children}
    </a>
  );
}
