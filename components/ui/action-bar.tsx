import type { ReactNode } from "react";

/** A screen's controls, within thumb reach. It goes last on the page, and on a phone takes the place of the tabs. */
export function ActionBar({ narrow = false, children }: { narrow?: boolean; children: ReactNode }) {
  return (
    <div
      data-action-bar
      className="pointer-events-none sticky bottom-0 z-10 -mx-4 mt-auto pt-6 lg:mx-0 lg:mt-0 lg:pb-4"
    >
      <div
        className={`pointer-events-auto space-y-2 border-line border-t bg-card px-4 pt-3 pb-[max(0.75rem,env(safe-area-inset-bottom))] lg:rounded-2xl lg:border lg:border-edge/60 lg:shadow-[0_4px_24px_#0003] ${narrow ? "lg:ml-auto lg:w-[calc((100%-2rem)*5/11)]" : ""}`}
      >
        {children}
      </div>
    </div>
  );
}
