"use client";

import { type ReactNode, useState } from "react";
import { Button, type ButtonVariant } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useHydrated } from "@/components/ui/use-hydrated";

interface Props {
  label: string;
  variant?: ButtonVariant;
  title: string;
  /** Made anew each time that it opens, so nothing of the last time, such as a token, is left. */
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
