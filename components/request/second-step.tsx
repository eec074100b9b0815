import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Steady } from "@/components/ui/steady";

interface Props {
  open: boolean;
  title: string;
  /** The words on the red button. */
  confirm: string;
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** Stands before a decision that cannot be taken back. */
export function SecondStep({ open, title, confirm, onConfirm, onClose, children }: Props) {
  function goAhead() {
    onClose();
    onConfirm();
  }
  return (
    <Dialog open={open} onClose={onClose} title={title}>
      {children}
      <Steady fixed className="grid gap-2">
        <Button variant="danger" onClick={goAhead}>
          {confirm}
        </Button>
        <Button onClick={onClose}>Cancel</Button>
      </Steady>
    </Dialog>
  );
}
