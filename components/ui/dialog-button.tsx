"use client";

import { type ReactNode, useState } from "react";
import { Button, type ButtonVariant } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useHydrated } from "@/components/ui/use-hydrated";

interface Props {
  label: ReactNode;
  variant?: ButtonVariant;
  title: string;
  /** Mounted afresh each time that the dialog opens, so that no state, such as a token, is left over. */
  children: (close: () => void) => ReactNode;
}

export function DialogButton({ label, variant, title, children }: Props) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button variant={variant} busy={!useHydrated()} onClick={() => setOpen(true)}>
        {label}
      </Button>
      <Dialog open={open} onClose={close} title={title}>
        {children(close)}
      </Dialog>
    </>
  );
}
