const RETRY_MS = 2000;

/** Whether Next's router is reading the page that is already open. */
function isRefresh(input: RequestInfo | URL, init: RequestInit | undefined): boolean {
  if (input instanceof Request || !new Headers(init?.headers).has("rsc")) return false;
  const [asked, open] = [new URL(input, location.href), new URL(location.href)];
  asked.searchParams.delete("_rsc");
  return asked.pathname === open.pathname && `${asked.searchParams}` === `${open.searchParams}`;
}

/**
 * Makes `router.refresh()` wait until a whole reply has come. Next answers a failed refresh by loading the page anew,
 * which offline replaces the screen. Its own `useOffline` option covers neither a proxy's 502 nor a reply that is cut
 * short. Returns the function that undoes this.
 */
export function retryFailedRefreshes(): () => void {
  const { fetch } = window;
  window.fetch = async (input, init) => {
    if (!isRefresh(input, init)) return fetch(input, init);
    for (;;) {
      try {
        const reply = await fetch(input, init);
        await reply.clone().arrayBuffer();
        if (reply.status < 500) return reply;
      } catch (error) {
        if (init?.signal?.aborted) throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  };
  return () => {
    window.fetch = fetch;
  };
}
