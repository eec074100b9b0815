"use client";

import { usePathname, useRouter } from "next/navigation";
import { type ReactNode, useCallback, useContext, useEffect, useState, useTransition } from "react";
import { retryFailedRefreshes } from "@/lib/patches/next-refresh";
import { formatDuration } from "@/lib/text/format";
import { createAllowance, onPageDownload } from "./download-allowance";
import { type Follower, followChanges, streamFor } from "./follow-changes";
import { Freshness, PingTime, Refresh, type RowUpdates, UpdatedRows } from "./freshness";

const STALE_MS = 25_000;

/** `isBehind`: a refresh is wanted or under way. */
function useRefreshes() {
  const router = useRouter();
  const [allowance] = useState(createAllowance);
  const [due, setDue] = useState<"change" | "activity" | null>(null);
  const [refreshing, startRefresh] = useTransition();

  useEffect(retryFailedRefreshes, []);
  useEffect(() => onPageDownload(allowance.spend), [allowance]);
  // One refresh at a time, or a slow phone would fall ever further behind a busy agent.
  useEffect(() => {
    if (!due || refreshing) return;
    const refresh = () => {
      setDue(null);
      startRefresh(() => router.refresh());
    };
    if (due === "change") return refresh();
    const timer = setTimeout(refresh, allowance.waitMs());
    return () => clearTimeout(timer);
  }, [due, refreshing, router, allowance]);

  const onStale = useCallback<Follower["onStale"]>((by) => setDue((due) => (due === "change" ? due : by)), []);
  return { onStale, isBehind: due !== null || refreshing };
}

/** Keeps the screen current. `renderedAt` changes with each refresh that really arrived. */
export function LiveProvider({ renderedAt, children }: { renderedAt: number; children: ReactNode }) {
  const stream = streamFor(usePathname());
  const { onStale, isBehind } = useRefreshes();
  const refresh = useCallback(() => onStale("change"), [onStale]);
  const [reachable, onReachable] = useState(true);
  const [refreshedAt, setRefreshedAt] = useState<number | null>(null);
  const [ping, setPing] = useState({ serverTime: 0, receivedAt: 0 });
  const [confirmedAt, setConfirmedAt] = useState(0);
  const [rows, setRows] = useState<RowUpdates>({});

  // A ping says that the screen is current only if nothing before it is still to be shown.
  useEffect(() => {
    if (!isBehind) setConfirmedAt(ping.receivedAt);
  }, [ping, isBehind]);
  useEffect(() => {
    const onRows: Follower["onRows"] = ({ at, rows }) => {
      const updates = Object.fromEntries(Object.entries(rows).map(([id, row]) => [id, { at, row }]));
      setRows((before) => ({ ...before, ...updates }));
    };
    const onPing = (serverTime: number) => setPing({ serverTime, receivedAt: Date.now() });
    return followChanges(stream, { onStale, onRows, onPing, onReachable });
  }, [stream, onStale]);
  useEffect(() => {
    // Not `renderedAt` itself, since the browser's clock may differ from the server's.
    setRefreshedAt(Date.now());
    setRows((before) => Object.fromEntries(Object.entries(before).filter(([, { at }]) => at > renderedAt)));
  }, [renderedAt]);

  return (
    <Freshness value={{ reachable, refreshedAt, currentAt: Math.max(confirmedAt, refreshedAt ?? 0) }}>
      <Refresh value={refresh}>
        <PingTime value={ping.serverTime}>
          <UpdatedRows value={rows}>{children}</UpdatedRows>
        </PingTime>
      </Refresh>
    </Freshness>
  );
}

/** "Live", or how old the screen is. */
export function LiveStatus() {
  const freshness = useContext(Freshness);
  const [now, setNow] = useState(0);
  useEffect(() => {
    const ticks = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(ticks);
  }, []);
  if (!freshness?.refreshedAt) return null;
  const age = now - freshness.currentAt;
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
