import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

/** A card of one row, which opens to its contents. `aside` stands at the right of the label. */
export function Fold({
  label,
  aside,
  open,
  children,
}: {
  label: ReactNode;
  aside?: ReactNode;
  open?: boolean;
  children: ReactNode;
}) {
  return (
    <details
      open={open}
      className="overflow-hidden rounded-2xl border border-line bg-card [&[open]>summary>svg]:rotate-90"
    >
      <summary className="flex min-h-12 items-center gap-3 px-4 py-2 -outline-offset-2 hover:bg-page focus-visible:rounded-2xl">
        <span className="min-w-0 flex-1">{label}</span>
        {aside && <span className="shrink-0 text-muted text-sm">{aside}</span>}
        <ChevronRight aria-hidden className="size-4 text-edge transition-transform" />
      </summary>
      <div className="border-line border-t">{children}</div>
    </details>
  );
}
