"use client";

import { useContext, useEffect } from "react";
import { formatAgo, formatDuration } from "@/lib/text/format";
import { Refresh, useServerTime } from "./freshness";

/** `now` is the server's time at the render. Each of these follows that clock from there, without a refresh. */
type Props = { at: string; now: number };

export function TimeSince({ at, now }: Props) {
  return formatDuration(useServerTime(now) - Date.parse(at));
}

export function TimeUntil({ at, now }: Props) {
  return formatDuration(Date.parse(at) - useServerTime(now));
}

export function Ago({ at, now }: Props) {
  return formatAgo(useServerTime(now) - Date.parse(at)).replaceAll(" ", "\u00a0");
}

/** Reads the screen again once `ms` have passed since `at`, for what it words or lists differently from then on. */
export function RefreshAfter({ ms, at, now }: Props & { ms: number }) {
  const refresh = useContext(Refresh);
  const dueAt = Date.parse(at) + ms;
  const isDue = useServerTime(now) > dueAt && now <= dueAt;
  useEffect(() => {
    if (isDue) refresh();
  }, [isDue, refresh]);
  return null;
}
