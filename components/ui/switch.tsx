import type { ComponentProps, ReactNode } from "react";

/** A checkbox underneath: give it `checked` and `onChange`, or `name` and `defaultChecked`. */
export function Switch({ label, hint, ...rest }: { label: string; hint?: ReactNode } & ComponentProps<"input">) {
  return (
    <label className="relative flex min-h-11 cursor-pointer items-center justify-between gap-4">
      <span className="min-w-0">
        <span className="block font-semibold">{label}</span>
        {hint && <span className="block text-muted text-sm">{hint}</span>}
      </span>
      {/* biome-ignore lint/a11y/useAriaPropsForRole: a native checkbox reports its own state */}
      <input type="checkbox" role="switch" className="peer absolute inset-0 z-10 size-full opacity-0" {...rest} />
      <span className="h-7 w-12 shrink-0 rounded-full bg-edge p-0.5 outline-ask outline-offset-2 transition-colors after:block after:size-6 after:rounded-full after:bg-card after:transition-transform peer-checked:bg-ink peer-checked:after:translate-x-5 peer-focus-visible:outline-2 peer-disabled:opacity-45" />
    </label>
  );
}
