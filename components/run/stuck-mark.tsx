import type { ButtonVariant } from "@/components/ui/button";
import { WriteButton } from "@/components/ui/write-button";
import type { Run } from "@/lib/protocol/runs";

interface Props {
  run: Run;
  canAct: boolean;
  variant?: ButtonVariant;
}

/** "This was stuck", or who said so. Insights counts these marks. */
export function StuckMark({ run: { id, markedStuck }, canAct, variant }: Props) {
  const path = `/api/v1/runs/${id}/stuck`;
  if (!markedStuck) return canAct && <WriteButton variant={variant} label="This was stuck" method="PUT" path={path} />;
  return (
    <div className="flex min-h-11 items-center gap-3 text-muted text-sm">
      <span className="min-w-0">Marked as stuck by {markedStuck.by}</span>
      {canAct && <WriteButton variant="quiet" label="Undo" method="DELETE" path={path} />}
    </div>
  );
}
