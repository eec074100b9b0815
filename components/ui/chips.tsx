import Link from "next/link";
import { LinkPending } from "./link-pending";

/** A filter whose choices are links. */
export function Chips({
  label,
  choices,
}: {
  label: string;
  choices: { href: string; label: string; current: boolean }[];
}) {
  return (
    <nav aria-label={label} className="flex flex-wrap gap-x-1">
      {choices.map(({ href, label, current }) => (
        <Link
          key={href}
          href={href}
          prefetch={false}
          scroll={false}
          aria-current={current || undefined}
          className="group flex min-h-11 min-w-11 items-center rounded-full"
        >
          <span className="grow rounded-full border border-line bg-card px-2.5 py-1.5 text-center text-sm group-hover:border-edge group-aria-[current]:border-ink group-aria-[current]:bg-ink group-aria-[current]:text-page">
            {label}
          </span>
          <LinkPending />
        </Link>
      ))}
    </nav>
  );
}
