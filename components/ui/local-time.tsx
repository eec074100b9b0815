"use client";

import { useHydrated } from "./use-hydrated";

function inLocalZone(date: Date, seconds: boolean): string {
  const today = new Date();
  return date.toLocaleString(undefined, {
    ...(date.getFullYear() !== today.getFullYear() && { year: "numeric" }),
    ...(date.toDateString() !== today.toDateString() && { month: "short", day: "numeric" }),
    hour: "numeric",
    minute: "2-digit",
    ...(seconds && { second: "2-digit" }),
  });
}

/** A moment in the reader's time zone, with its date unless that is today. The server knows only UTC, and says so. */
export function LocalTime({ at, seconds = false }: { at: string | number | Date; seconds?: boolean }) {
  const hydrated = useHydrated();
  const date = new Date(at);
  const iso = date.toISOString();
  return (
    <time dateTime={iso} title={hydrated ? date.toLocaleString() : iso} className="whitespace-nowrap tabular-nums">
      {hydrated ? inLocalZone(date, seconds) : `${iso.slice(11, 16)} UTC`}
    </time>
  );
}
