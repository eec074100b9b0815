"use client";

import { Button, type ButtonVariant } from "./button";
import { BUTTON_CALL, type CallOptions, type Method } from "./call-api";
import { Dialog } from "./dialog";
import { useWrite } from "./use-write";

interface Props {
  label: string;
  variant?: ButtonVariant;
  method: Method;
  path: string;
  body?: unknown;
  options?: CallOptions;
}

/** A button that makes one call. A failure comes in a dialog, since a row of buttons has no room for it. */
export function WriteButton({ label, variant, method, path, body, options = BUTTON_CALL }: Props) {
  const { write, busy, error, setError } = useWrite(options);
  return (
    <>
      <Button variant={variant} busy={busy} onClick={() => write(method, path, body)}>
        {label}
      </Button>
      <Dialog open={error !== null} onClose={() => setError(null)} title="That did not work">
        <p role="alert">{error}</p>
      </Dialog>
    </>
  );
}
