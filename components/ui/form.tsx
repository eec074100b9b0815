"use client";

import { type FormEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { Button, type ButtonVariant } from "@/components/ui/button";
import { ErrorText } from "@/components/ui/notice";
import type { FieldError } from "@/lib/values/field-error";
import { FieldErrors } from "./field";
import { errorOfControl, placeErrors } from "./field-errors";

/** As `useWrite` gives it. */
export interface WriteState {
  busy: boolean;
  error: string | null;
  fieldErrors?: FieldError[];
}

interface Props {
  /** The words on its button. */
  submit: string;
  variant?: ButtonVariant;
  disabled?: boolean;
  state: WriteState;
  onSubmit: (field: (name: string) => string, form: HTMLFormElement) => unknown;
  children: ReactNode;
}

/** Those that have room for a sentence beside them, which a switch has not. */
const controlsOf = (form: HTMLFormElement | null) => [
  ...(form?.querySelectorAll<HTMLInputElement>(":is(input, select, textarea):not([type=checkbox], [hidden])") ?? []),
];

/**
 * Fields and one button. What is wrong with a field, whether the browser or the server found it, is said beside the
 * field whose `name` is the API's name for it. Any other failure is said above the button. What was typed stays.
 */
export function Form({ submit, variant = "primary", disabled, state, onSubmit, children }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const submitted = useRef(false);
  const [placed, setPlaced] = useState(() => placeErrors([], []));

  const { fieldErrors } = state;
  useLayoutEffect(() => {
    setPlaced(
      placeErrors(
        fieldErrors ?? [],
        controlsOf(form.current).map(({ name }) => name),
      ),
    );
  }, [fieldErrors]);

  useLayoutEffect(() => {
    const first = controlsOf(form.current).find(({ name }) => placed.beside.has(name));
    first?.closest("details")?.setAttribute("open", "");
    // An error that comes while someone types, as from a preview, must not take the cursor away.
    if (submitted.current) first?.focus();
  }, [placed]);

  function send(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    submitted.current = true;
    const controls = controlsOf(event.currentTarget).filter(({ willValidate }) => willValidate);
    const errors = controls.flatMap((control) => errorOfControl(control) ?? []);
    setPlaced(
      placeErrors(
        errors,
        controls.map(({ name }) => name),
      ),
    );
    if (errors.length > 0) return;
    const fields = new FormData(event.currentTarget);
    onSubmit((name) => String(fields.get(name) ?? ""), event.currentTarget);
  }

  function clearError({ target }: FormEvent) {
    submitted.current = false;
    const beside = new Map(placed.beside);
    if ("name" in target && beside.delete(String(target.name))) setPlaced({ ...placed, beside });
  }

  return (
    // POST, so that a press before the scripts run cannot put a password into the address.
    <form ref={form} method="post" noValidate className="flex flex-col gap-3" onSubmit={send} onChange={clearError}>
      <FieldErrors value={placed.beside}>{children}</FieldErrors>
      <ErrorText>{placed.rest || (!fieldErrors?.length && state.error)}</ErrorText>
      <Button type="submit" variant={variant} busy={state.busy} disabled={disabled}>
        {submit}
      </Button>
    </form>
  );
}
