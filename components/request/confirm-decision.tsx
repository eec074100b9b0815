import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { TapGuard } from "@/components/ui/tap-guard";

interface Props {
  open: boolean;
  title: string;
  /** The words on the red button. */
  confirm: string;
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** Asks for confirmation of a decision that cannot be taken back. */
export function ConfirmDecision({ open, title, confirm, onConfirm, onClose, children }: Props) {
  function goAhead() {
    onClose();
    onConfirm();
  }
  return (
    <Dialog open={open} onClose={onClose} title={title}>
      {children}
      <TapGuard fixed className="grid gap-2">
        <Button variant="danger" onClick={goAhead}>
          {confirm}
        </Button>
        <Button onClick={onClose}>Cancel</Button>
      </TapGuard>
    </Dialog>
  );
}
