"use client";

import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { keepAboveKeyboard } from "./above-keyboard";
import { Button } from "./button";

interface Props {
  open: boolean;
  onClose: () => void;
  title: string;
  children: ReactNode;
}

/** The native modal dialog: a sheet within thumb reach on a phone, centred on a desktop. */
export function Dialog({ open, onClose, title, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    if (open) dialog.current?.showModal();
    else dialog.current?.close();
  }, [open]);
  useEffect(() => (open && dialog.current ? keepAboveKeyboard(dialog.current) : undefined), [open]);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      onClose={(event) => event.target === event.currentTarget && !event.currentTarget.open && open && onClose()}
      className="mx-auto mt-auto mb-0 max-h-[90dvh] w-full max-w-lg rounded-t-3xl border border-line bg-card p-4 pt-2 pb-[max(1rem,env(safe-area-inset-bottom))] text-left font-normal text-base text-ink backdrop:bg-[#0008] sm:my-auto sm:rounded-3xl"
    >
      {open && (
        <>
          <div className="mb-1 flex items-center justify-between gap-3">
            <h2 id={titleId} className="py-2 font-bold text-lg leading-tight">
              {title}
            </h2>
            <Button variant="quiet" aria-label="Close" onClick={onClose} className="-mr-2">
              <X aria-hidden className="size-5" />
            </Button>
          </div>
          <div className="space-y-3">{children}</div>
        </>
      )}
    </dialog>
  );
}
