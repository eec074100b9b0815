import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";
import { classes } from "./classes";

// 16 px, since iOS zooms in on anything smaller.
const CONTROL = "block min-h-11 w-full rounded-xl border border-edge/60 bg-page px-3 py-2 text-[1rem] text-ink";

interface Labelled {
  label: string;
  hint?: ReactNode;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
}

type Wiring = { id: string; "aria-describedby": string | undefined };

function Frame({ label, hint, hideLabel, control }: Labelled & { control: (wiring: Wiring) => ReactNode }) {
  const id = useId();
  return (
    <div className="min-w-0">
      <label htmlFor={id} className={hideLabel ? "sr-only" : "mb-1 block font-semibold text-sm"}>
        {label}
      </label>
      {control({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="mt-1 text-muted text-sm">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Field({ label, hint, hideLabel, className, ...rest }: Labelled & ComponentProps<"input">) {
  const control = (wiring: Wiring) => <input {...wiring} className={classes(CONTROL, className)} {...rest} />;
  return <Frame {...{ label, hint, hideLabel, control }} />;
}

/** Grows with its text. */
export function TextArea({ label, hint, hideLabel, className, ...rest }: Labelled & ComponentProps<"textarea">) {
  const look = classes(CONTROL, "field-sizing-content max-h-[40dvh] resize-none", className);
  const control = (wiring: Wiring) => <textarea {...wiring} className={look} {...rest} />;
  return <Frame {...{ label, hint, hideLabel, control }} />;
}

export function Select({ label, hint, hideLabel, className, ...rest }: Labelled & ComponentProps<"select">) {
  const control = (wiring: Wiring) => (
    <div className="relative">
      <select {...wiring} className={classes(CONTROL, "h-11 appearance-none truncate pr-7", className)} {...rest} />
      <ChevronDown aria-hidden className="pointer-events-none absolute top-3.5 right-2.5 size-4 text-muted" />
    </div>
  );
  return <Frame {...{ label, hint, hideLabel, control }} />;
}
