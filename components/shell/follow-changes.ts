const TICK_MS = 1000;
/** The stream pings every 5 s. Without pings, a proxy is holding it back or the connection is gone. */
const PING_OVERDUE_MS = 7000;
const POLL_MS = 3000;
/** Durations on the screen grow even when nothing happens. */
const REFRESH_MS = 15_000;
/** Going back brings up a screen as it was left. */
const RETURNS = ["online", "popstate"];

/** Next answers a failed refresh by loading the page anew, which offline would replace the screen with an error. */
export const isReachable = () =>
  fetch("/api/health", { signal: AbortSignal.timeout(5000) }).then(
    (reply) => reply.ok,
    () => false,
  );

/** Calls `refresh` whenever the screen may be out of date. Returns the function that stops it. */
export function followChanges(refresh: () => void, onReachable: (reachable: boolean) => void): () => void {
  let stream: EventSource | undefined;
  let pingedAt = 0;
  let triedAt = Date.now();
  let probing = false;

  async function update() {
    triedAt = Date.now();
    if (probing) return;
    probing = true;
    const reachable = await isReachable();
    probing = false;
    onReachable(reachable);
    if (reachable) refresh();
    // A browser gives a stream up for good after an error status, such as a proxy's 502.
    if (reachable && stream?.readyState === EventSource.CLOSED) listen();
  }

  function listen() {
    stream?.close();
    // A hidden tab lets go, since HTTP/1 allows a browser only six connections.
    stream = document.hidden ? undefined : new EventSource("/api/v1/stream");
    // Whatever changed before the stream opened was not announced.
    stream?.addEventListener("open", update);
    stream?.addEventListener("change", update);
    stream?.addEventListener("ping", () => (pingedAt = Date.now()));
    stream?.addEventListener("error", () => (pingedAt = 0));
  }

  function wake() {
    listen();
    if (!document.hidden) void update();
  }

  const ticks = setInterval(() => {
    const every = Date.now() - pingedAt < PING_OVERDUE_MS ? REFRESH_MS : POLL_MS;
    if (!document.hidden && Date.now() - triedAt >= every) void update();
  }, TICK_MS);
  listen();
  document.addEventListener("visibilitychange", wake);
  for (const type of RETURNS) window.addEventListener(type, wake);
  return () => {
    clearInterval(ticks);
    stream?.close();
    stream = undefined;
    document.removeEventListener("visibilitychange", wake);
    for (const type of RETURNS) window.removeEventListener(type, wake);
  };
}
