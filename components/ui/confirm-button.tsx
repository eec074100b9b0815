"use client";

import { type ReactNode, useState } from "react";
import { Button, type ButtonVariant } from "./button";
import { BUTTON_CALL, type Method } from "./call-api";
import { Dialog } from "./dialog";
import { ErrorText } from "./notice";
import { useWrite } from "./use-write";

interface Props {
  label: string;
  variant?: ButtonVariant;
  className?: string;
  /** The dialog's question, and the words on its red button. */
  title: string;
  confirm: string;
  call: { method: Method; path: string; body?: unknown };
  /** What will happen. */
  children: ReactNode;
}

/** A write that cannot be taken back, behind a second step. */
export function ConfirmButton({ label, variant, className, title, confirm, call, children }: Props) {
  const [open, setOpen] = useState(false);
  const { write, busy, error } = useWrite(BUTTON_CALL);
  const send = async () => setOpen(!(await write(call.method, call.path, call.body)).ok);
  return (
    <>
      <Button variant={variant} className={className} busy={busy} onClick={() => setOpen(true)}>
        {label}
      </Button>
      <Dialog open={open} onClose={() => setOpen(false)} title={title}>
        <div>{children}</div>
        <ErrorText>{error}</ErrorText>
        {/* Cancel is nearest the thumb, so that a double tap cannot confirm. */}
        <div className="grid gap-2">
          <Button variant="danger" busy={busy} onClick={send}>
            {confirm}
          </Button>
          <Button onClick={() => setOpen(false)}>Cancel</Button>
        </div>
      </Dialog>
    </>
  );
}
