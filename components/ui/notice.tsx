import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { classes } from "./classes";
import { StatusLabel } from "./status-label";
import { SOFT, type Tone } from "./tone";

/** Something that the reader should know before going on. */
export function Notice({
  tone,
  icon,
  title,
  children,
}: {
  tone: Tone;
  icon?: LucideIcon;
  title: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className={classes("rounded-xl px-3 py-2.5 text-sm", SOFT[tone])}>
      <StatusLabel tone={tone} icon={icon}>
        {title}
      </StatusLabel>
      {children && <div className="mt-0.5">{children}</div>}
    </div>
  );
}

/** Why a write failed. Shows nothing when there is no error. */
export function ErrorText({ children }: { children: ReactNode }) {
  if (!children) return null;
  return (
    <p role="alert" className="rounded-xl bg-bad-soft px-3 py-2 text-bad text-sm">
      {children}
    </p>
  );
}
