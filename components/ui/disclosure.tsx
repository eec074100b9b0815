import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

export function Disclosure({ label, open, children }: { label: ReactNode; open?: boolean; children: ReactNode }) {
  return (
    <details open={open} className="[&[open]>summary>svg]:rotate-90">
      <summary className="flex min-h-11 items-center gap-1 text-muted text-sm hover:text-ink">
        <ChevronRight aria-hidden className="size-4 transition-transform" />
        {label}
      </summary>
      <div className="space-y-2 pb-1">{children}</div>
    </details>
  );
}
