import type { ReactNode } from "react";

/** A screen's controls, within thumb reach. It goes last on the page, and on a phone takes the place of the tabs. */
export function ActionBar({ children }: { children: ReactNode }) {
  return (
    <div
      data-action-bar
      className="pointer-events-none sticky bottom-0 z-10 -mx-4 mt-auto pt-6 lg:mx-0 lg:mt-0 lg:pb-4"
    >
      <div className="pointer-events-auto space-y-2 border-line border-t bg-card px-4 pt-3 pb-[max(0.75rem,env(safe-area-inset-bottom))] lg:rounded-2xl lg:border lg:shadow-lg">
        {children}
      </div>
    </div>
  );
}
