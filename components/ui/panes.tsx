import type { ReactNode } from "react";

/** One column on a phone, two on a desktop. An empty pane takes no room. */
export function Panes({ main, side }: { main: ReactNode; side: ReactNode }) {
  return (
    <div className="flex flex-col gap-6 lg:flex-row lg:items-start lg:gap-8">
      <div className="min-w-0 empty:hidden lg:max-w-3xl lg:flex-[6]">{main}</div>
      <div className="min-w-0 empty:hidden lg:max-w-3xl lg:flex-[5]">{side}</div>
    </div>
  );
}
