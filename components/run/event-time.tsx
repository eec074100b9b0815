"use client";

import { createContext, type ReactNode, useContext } from "react";
import { LocalTime } from "@/components/ui/local-time";

const Undated = createContext(false);

/** Tells each `EventTime` inside whether the run's dates are only those of its file. */
export function RunDates({ undated = false, children }: { undated?: boolean; children: ReactNode }) {
  return <Undated value={undated}>{children}</Undated>;
}

/** When something that the run reported happened. `lead` is the words before the time, which go when it does. */
export function EventTime({ at, lead }: { at: string | number; lead?: string }) {
  if (useContext(Undated)) return "undated";
  return (
    <>
      {lead && `${lead} `}
      <LocalTime at={at} />
    </>
  );
}
