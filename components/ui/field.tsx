"use client";

import { ChevronDown } from "lucide-react";
import {
  type ComponentProps,
  createContext,
  type ReactNode,
  useContext,
  useId,
  useImperativeHandle,
  useRef,
} from "react";
import { classes } from "./classes";
import { useGrowingRows } from "./use-growing-rows";

// 16 px, since iOS zooms in on anything smaller.
const CONTROL =
  "block min-h-11 w-full rounded-xl border border-edge/60 bg-page px-3 py-2 text-[1rem] text-ink aria-invalid:border-bad";

/** The sentence to show beside each control of a `Form`, by the control's name. */
export const FieldErrors = createContext<ReadonlyMap<string, string>>(new Map());

interface Labelled {
  label: string;
  hint?: ReactNode;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
}

type ControlProps = { id: string; "aria-describedby": string | undefined; "aria-invalid": true | undefined };
type FrameProps = Labelled & { name: string | undefined; control: (wiring: ControlProps) => ReactNode };

function Frame({ label, hint, hideLabel, name, control }: FrameProps) {
  const id = useId();
  const error = useContext(FieldErrors).get(name ?? "");
  const describedBy = [error && `${id}-error`, hint && `${id}-hint`].filter(Boolean).join(" ");
  return (
    <div className="min-w-0">
      <label htmlFor={id} className={hideLabel ? "sr-only" : "mb-1 block font-semibold text-sm"}>
        {label}
      </label>
      {control({ id, "aria-describedby": describedBy || undefined, "aria-invalid": error ? true : undefined })}
      {error && (
        <p id={`${id}-error`} role="alert" className="mt-1 font-semibold text-bad text-sm">
          {error}
        </p>
      )}
      {hint && (
        <p id={`${id}-hint`} className="mt-1 text-muted text-sm">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Field({ label, hint, hideLabel, className, ...rest }: Labelled & ComponentProps<"input">) {
  const control = (wiring: ControlProps) => <input {...wiring} className={classes(CONTROL, className)} {...rest} />;
  return <Frame {...{ label, hint, hideLabel, control }} name={rest.name} />;
}

/** Grows with its text. */
export function TextArea({ label, hint, hideLabel, className, ref, ...rest }: Labelled & ComponentProps<"textarea">) {
  const box = useRef<HTMLTextAreaElement>(null);
  useImperativeHandle(ref, () => box.current as HTMLTextAreaElement, []);
  useGrowingRows(box, rest.rows ?? 2);
  const look = classes(
    CONTROL,
    "field-sizing-content max-h-[calc(var(--visible-height,100dvh)*0.4)] resize-none",
    className,
  );
  const control = (wiring: ControlProps) => <textarea ref={box} {...wiring} className={look} {...rest} />;
  return <Frame {...{ label, hint, hideLabel, control }} name={rest.name} />;
}

export function Select({ label, hint, hideLabel, className, ...rest }: Labelled & ComponentProps<"select">) {
  const control = (wiring: ControlProps) => (
    <div className="relative">
      <select {...wiring} className={classes(CONTROL, "h-11 appearance-none truncate pr-7", className)} {...rest} />
      <ChevronDown aria-hidden className="pointer-events-none absolute top-3.5 right-2.5 size-4 text-muted" />
    </div>
  );
  return <Frame {...{ label, hint, hideLabel, control }} name={rest.name} />;
}
