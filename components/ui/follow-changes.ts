import type { RowContent } from "@/lib/present/run-row";

const TICK_MS = 1000;
/** The stream pings every 5 s. Without pings, a proxy is holding it back or the connection is gone. */
const PING_OVERDUE_MS = 7000;
const POLL_MS = 3000;
/** Events after which the screen may be stale. Going back restores it from the router's cache. */
const STALE_AFTER_EVENTS = ["online", "offline", "popstate"];

export const isReachable = () =>
  fetch("/api/health", { signal: AbortSignal.timeout(5000) }).then(
    (reply) => reply.ok,
    () => false,
  );

/** The stream that tells of what the page at this path shows. */
export function streamFor(pathname: string): string {
  const [, section, id = ""] = pathname.split("/");
  if (section === "runs") return `/api/v1/stream?screen=run&run=${id}`;
  return `/api/v1/stream?screen=${!section ? "now" : section === "settings" ? "settings" : "list"}`;
}

export interface Follower {
  /** The screen may be out of date. If only by `activity`, reading it again can wait. */
  onStale(by: "change" | "activity"): void;
  onRows(update: { at: number; rows: Record<string, RowContent> }): void;
  /** With the server's time. */
  onPing(now: number): void;
  onReachable(reachable: boolean): void;
}

/** Follows the stream, and polls while that does not get through. Returns the function that stops it. */
export function followChanges(url: string, { onStale, onRows, onPing, onReachable }: Follower): () => void {
  let stream: EventSource | undefined;
  let pingedAt = -Infinity;
  let polledAt = performance.now();
  let probing = false;
  let stopped = false;

  async function poll() {
    polledAt = performance.now();
    if (probing) return;
    probing = true;
    // While the database is away, a refresh would replace the screen with an error.
    const reachable = await isReachable();
    probing = false;
    if (stopped) return;
    onReachable(reachable);
    if (reachable) onStale("change");
    // A browser gives a stream up for good after an error status, such as a proxy's 502.
    if (reachable && stream?.readyState === EventSource.CLOSED) listen();
  }

  function listen() {
    stream?.close();
    pingedAt = -Infinity;
    // A hidden tab closes its stream, since HTTP/1 allows a browser only six connections.
    stream = document.hidden ? undefined : new EventSource(url);
    // Whatever changed before the stream opened was not announced.
    stream?.addEventListener("open", () => onStale("change"));
    stream?.addEventListener("change", () => onStale("change"));
    stream?.addEventListener("activity", () => onStale("activity"));
    stream?.addEventListener("rows", ({ data }) => onRows(JSON.parse(data)));
    stream?.addEventListener("ping", ({ data }) => {
      pingedAt = performance.now();
      onReachable(true);
      onPing(Number(data));
    });
    stream?.addEventListener("error", () => (pingedAt = -Infinity));
  }

  function wake() {
    listen();
    if (!document.hidden) void poll();
  }

  const ticks = setInterval(() => {
    const now = performance.now();
    if (!document.hidden && now - pingedAt >= PING_OVERDUE_MS && now - polledAt >= POLL_MS) void poll();
  }, TICK_MS);
  listen();
  document.addEventListener("visibilitychange", wake);
  for (const type of STALE_AFTER_EVENTS) window.addEventListener(type, wake);
  return () => {
    stopped = true;
    clearInterval(ticks);
    stream?.close();
    document.removeEventListener("visibilitychange", wake);
    for (const type of STALE_AFTER_EVENTS) window.removeEventListener(type, wake);
  };
}
