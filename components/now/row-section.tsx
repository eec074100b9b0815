import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { CardList } from "@/components/ui/card";
import { Section } from "@/components/ui/section";

/** A row that opens into more rows. */
export function FoldedRows({ label, children }: { label: ReactNode; children: ReactNode }) {
  return (
    <li>
      <details className="[&[open]>summary>svg]:rotate-180">
        <summary className="flex min-h-11 items-center justify-between gap-3 px-4 py-2.5 text-muted text-sm -outline-offset-2 hover:bg-page">
          {label}
          <ChevronDown aria-hidden className="size-4 shrink-0" />
        </summary>
        <ul className="divide-y divide-line border-line border-t">{children}</ul>
      </details>
    </li>
  );
}

interface Props {
  title: string;
  rows: ReactNode[];
  /** The rest are folded. */
  inSight?: number;
  aside?: ReactNode;
}

/** Nothing if it has no rows. */
export function RowSection({ title, rows, inSight = rows.length, aside }: Props) {
  if (rows.length === 0) return null;
  return (
    <Section title={title} aside={aside}>
      <CardList>
        {rows.slice(0, inSight)}
        {rows.length > inSight && (
          <FoldedRows label={`${rows.length - inSight} more`}>{rows.slice(inSight)}</FoldedRows>
        )}
      </CardList>
    </Section>
  );
}
