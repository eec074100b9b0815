"use client";

import { Ellipsis } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { useHydrated } from "@/components/ui/use-hydrated";

/** A row of the bar, with a button beside it that shows a live run's controls. `urgent`: they show unasked. */
export function WithControls({
  controls,
  urgent,
  children,
}: {
  controls: ReactNode;
  urgent: boolean;
  children: ReactNode;
}) {
  const [chosen, setChosen] = useState<boolean | null>(null);
  const busy = !useHydrated();
  if (!controls) return children;
  const open = chosen ?? urgent;
  return (
    <>
      {/* Hidden and not left out, so that the key for Steer still finds its button. */}
      <div hidden={!open}>{controls}</div>
      <div className="flex items-end gap-2">
        <Button
          aria-label="Run controls"
          aria-expanded={open}
          busy={busy}
          className="px-0!"
          onClick={() => setChosen(!open)}
        >
          <Ellipsis aria-hidden className="size-5" />
        </Button>
        <div className="min-w-0 flex-1">{children}</div>
      </div>
    </>
  );
}
