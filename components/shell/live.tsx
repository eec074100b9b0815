"use client";

import { useRouter } from "next/navigation";
import { createContext, type ReactNode, useContext, useEffect, useState, useTransition } from "react";
import { formatDuration } from "@/lib/protocol/text";
import { followChanges } from "./follow-changes";

const STALE_MS = 25_000;

const Freshness = createContext<{ reachable: boolean; heardAt: number | null } | null>(null);

/** Keeps the screen current. `renderedAt` changes with each refresh that really arrived. */
export function LiveProvider({ renderedAt, children }: { renderedAt: number; children: ReactNode }) {
  const router = useRouter();
  const [reachable, setReachable] = useState(true);
  const [heardAt, setHeardAt] = useState<number | null>(null);
  const [due, setDue] = useState(false);
  const [refreshing, startRefresh] = useTransition();

  useEffect(() => followChanges(() => setDue(true), setReachable), []);
  // One at a time, or a slow phone would fall ever further behind a busy agent.
  useEffect(() => {
    if (!due || refreshing) return;
    setDue(false);
    startRefresh(() => router.refresh());
  }, [due, refreshing, router]);
  // By the browser's own clock, which may differ from the server's.
  useEffect(() => {
    if (renderedAt) setHeardAt(Date.now());
  }, [renderedAt]);

  return <Freshness value={{ reachable, heardAt }}>{children}</Freshness>;
}

export const useHeardAt = () => useContext(Freshness)?.heardAt ?? null;

/** "Live", or how old the screen is. */
export function LiveStatus() {
  const freshness = useContext(Freshness);
  const [now, setNow] = useState(0);
  useEffect(() => {
    const ticks = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(ticks);
  }, []);
  if (!freshness?.heardAt) return null;
  const age = now - freshness.heardAt;
  if (freshness.reachable && age < STALE_MS) {
    return (
      <span data-freshness className="flex shrink-0 items-center gap-1.5">
        <span className="size-2 rounded-full bg-good" />
        Live
      </span>
    );
  }
  return (
    <span data-freshness className="flex shrink-0 items-center gap-1.5 font-semibold text-warn">
      <span className="size-2 rounded-full border-2" />
      {freshness.reachable ? "Updated" : "Offline · updated"} {formatDuration(age)} ago
    </span>
  );
}
