import { Download } from "lucide-react";

export function DownloadLink({ href, children }: { href: string; children: string }) {
  return (
    <a
      href={href}
      download
      className="inline-flex min-h-11 shrink-0 items-center gap-1.5 text-muted text-sm hover:text-ink"
    >
      <Download aria-hidden className="size-4" />
      {children}
    </a>
  );
}
