import type { ReactNode } from "react";

interface Props {
  title: ReactNode;
  /** A count, a link or a small control, at the right of the title. */
  aside?: ReactNode;
  id?: string;
  children: ReactNode;
}

export function Section({ title, aside, id, children }: Props) {
  return (
    <section id={id} className="mt-6 min-w-0 first:mt-0">
      <div className="mb-2 flex items-center justify-between gap-3 px-0.5 text-muted text-sm">
        <h2 className="font-semibold">{title}</h2>
        {aside}
      </div>
      <div className="space-y-3">{children}</div>
    </section>
  );
}
