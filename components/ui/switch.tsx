import type { ComponentProps, ReactNode } from "react";

/** `compact`: a small one beside its label, for a header. */
type Props = { label: string; hint?: ReactNode; compact?: boolean } & ComponentProps<"input">;

/** A checkbox underneath: give it `checked` and `onChange`, or `name` and `defaultChecked`. */
export function Switch({ label, hint, compact, ...rest }: Props) {
  return (
    <label
      className={`relative flex min-h-11 cursor-pointer items-center justify-between ${compact ? "gap-1.5" : "gap-4"}`}
    >
      <span className="min-w-0">
        <span className="block font-semibold">{label}</span>
        {hint && <span className="block text-muted text-sm">{hint}</span>}
      </span>
      {/* biome-ignore lint/a11y/useAriaPropsForRole: a native checkbox reports its own state */}
      <input type="checkbox" role="switch" className="peer absolute inset-0 z-10 size-full opacity-0" {...rest} />
      <span
        className={`${compact ? "h-5 w-9 after:size-4 peer-checked:after:translate-x-4" : "h-7 w-12 after:size-6 peer-checked:after:translate-x-5"} shrink-0 rounded-full bg-edge p-0.5 outline-ask outline-offset-2 transition-colors after:block after:rounded-full after:bg-card after:transition-transform peer-checked:bg-ink peer-focus-visible:outline-2 peer-disabled:opacity-45`}
      />
    </label>
  );
}
