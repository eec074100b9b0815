// Apart from live.tsx, since hot reloading needs a file of components to export nothing else.
import { createContext, useContext } from "react";
import type { RowContent } from "@/lib/present/run-row";

/** By the browser's clock: when the screen was last read, and when it was last known to be current. */
export const Freshness = createContext<{ reachable: boolean; refreshedAt: number | null; currentAt: number } | null>(
  null,
);

export const useRefreshedAt = () => useContext(Freshness)?.refreshedAt ?? null;

/** The server's time at its latest ping. */
export const PingTime = createContext(0);

/** The server's time, for what it rendered at `renderedAt`. The browser's own clock may be wrong. */
export const useServerTime = (renderedAt: number) => Math.max(renderedAt, useContext(PingTime));

export type RowUpdates = Record<string, { at: number; row: RowContent }>;

/** By run id, the rows that the stream has sent. */
export const UpdatedRows = createContext<RowUpdates>({});

export const Refresh = createContext(() => {});
