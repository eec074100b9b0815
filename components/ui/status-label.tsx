import { Check, Circle, CircleAlert, Diamond, type LucideIcon, Triangle } from "lucide-react";
import type { ReactNode } from "react";
import { classes } from "./classes";
import { TEXT, type Tone } from "./tone";

const SHAPES: Record<Tone, LucideIcon> = { good: Check, bad: Triangle, warn: CircleAlert, ask: Diamond, muted: Circle };

/** A status by word and shape, so that it never rests on colour alone. */
export function StatusLabel({ tone, icon, children }: { tone: Tone; icon?: LucideIcon; children: ReactNode }) {
  const Icon = icon ?? SHAPES[tone];
  const solid = Icon === Triangle || Icon === Diamond;
  return (
    <span className={classes("font-semibold text-sm", TEXT[tone])}>
      <Icon
        aria-hidden
        strokeWidth={2.5}
        className={classes("mr-1.5 inline", solid ? "size-3 fill-current align-[-0.08em]" : "size-3.5 align-[-0.16em]")}
      />
      {children}
    </span>
  );
}
