import type { ReactNode } from "react";
import { Row } from "@/components/ui/card";

/** A person, token or project: its name, a few facts, and what can be done with it. */
export function ItemRow({ name, action, children }: { name: ReactNode; action?: ReactNode; children: ReactNode }) {
  return (
    <Row className="flex items-center justify-between gap-3">
      <div className="min-w-0">
        <p className="font-semibold">{name}</p>
        <div className="text-muted text-sm">{children}</div>
      </div>
      {action && <div className="shrink-0">{action}</div>}
    </Row>
  );
}
