import Link from "next/link";
import type { ComponentProps } from "react";
import { classes } from "./classes";
import { LinkPending } from "./link-pending";

const VARIANTS = {
  primary: "bg-ink px-4 font-semibold text-page hover:opacity-90",
  secondary: "border border-line bg-card px-4 font-semibold hover:bg-well",
  danger: "bg-bad px-4 font-semibold text-page hover:opacity-90",
  quiet: "text-muted text-sm hover:text-ink",
};
export type ButtonVariant = keyof typeof VARIANTS;

const look = (variant: ButtonVariant, more?: string) =>
  classes(
    "inline-flex min-h-11 min-w-11 select-none items-center justify-center gap-1.5 rounded-xl text-center leading-tight",
    "[overflow-wrap:normal] transition-opacity active:opacity-70 disabled:opacity-45",
    VARIANTS[variant],
    more,
  );

/** `busy`: its write is on the way, so it cannot be pressed again. */
export function Button({
  variant = "secondary",
  busy = false,
  disabled,
  className,
  ...rest
}: ComponentProps<"button"> & { variant?: ButtonVariant; busy?: boolean }) {
  return (
    <button type="button" disabled={disabled || busy} aria-busy={busy} className={look(variant, className)} {...rest} />
  );
}

export function ButtonLink({
  variant = "secondary",
  className,
  children,
  ...rest
}: ComponentProps<typeof Link> & { variant?: ButtonVariant }) {
  return (
    <Link prefetch={false} className={look(variant, className)} {...rest}>
      {children}
      <LinkPending />
    </Link>
  );
}
