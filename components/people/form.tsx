"use client";

import type { ReactNode } from "react";
import { Button, type ButtonVariant } from "@/components/ui/button";
import { ErrorText } from "@/components/ui/notice";

interface Props {
  /** The words on its button. */
  submit: string;
  variant?: ButtonVariant;
  disabled?: boolean;
  /** As `useWrite` gives them. */
  state: { busy: boolean; error: string | null };
  onSubmit: (field: (name: string) => string, form: HTMLFormElement) => unknown;
  children: ReactNode;
}

/** Fields, the reason that the last write failed, and one button. What was typed stays after a failure. */
export function Form({ submit, variant = "primary", disabled, state, onSubmit, children }: Props) {
  return (
    // POST, so that a press before the scripts run cannot put a password into the address.
    <form
      method="post"
      className="grid gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        const fields = new FormData(event.currentTarget);
        onSubmit((name) => String(fields.get(name) ?? ""), event.currentTarget);
      }}
    >
      {children}
      <ErrorText>{state.error}</ErrorText>
      <Button type="submit" variant={variant} busy={state.busy} disabled={disabled}>
        {submit}
      </Button>
    </form>
  );
}
