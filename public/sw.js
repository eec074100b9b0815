// Pages always come from the server. When it cannot be reached, this shows the copy of the Now screen that
// components/shell/last-known.ts keeps. The copy has none of the app's scripts, so nothing can be decided on it.

const CACHE = "loopwatch";
const LAST_KNOWN = "/last-known";
const PATIENCE_MS = 2500;
/** What a proxy answers for a server that is down. 530 is a Cloudflare tunnel's. */
const SERVER_AWAY = [502, 503, 504, 530];

const NOTHING_KEPT = {
  at: null,
  css: ":root { color-scheme: light dark; font: 1rem/1.5 system-ui } main { margin: 25vh auto; max-width: 22rem; padding: 1rem }",
  html: "<main><h1>Loopwatch cannot be reached</h1><p>You may be offline, or its machine may be asleep. This page loads by itself once it is back.</p></main>",
};

/** Runs in the offline page, as text, so it can use nothing else from this file. */
function whileOffline(keptAt) {
  function showAge() {
    const minutes = Math.floor((Date.now() - keptAt) / 60_000);
    const hours = Math.floor(minutes / 60);
    const long = hours < 48 ? `${hours} h` : `${Math.floor(hours / 24)} days`;
    const age = minutes < 1 ? "under a minute" : minutes < 120 ? `${minutes} min` : long;
    for (const place of document.querySelectorAll("[data-age]")) place.textContent = age;
  }
  async function retry() {
    showAge();
    const reply = await fetch("/api/health", { signal: AbortSignal.timeout(5000) }).catch(() => null);
    if (reply?.ok) location.reload();
    else setTimeout(retry, 2000);
  }
  showAge();
  setTimeout(retry, 1000);
}

async function offlinePage() {
  const kept = await caches.match(LAST_KNOWN, { cacheName: CACHE }).catch(() => null);
  const { at, css, html } = (await kept?.json()) ?? NOTHING_KEPT;
  const nonce = crypto.randomUUID();
  const page = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Offline · Loopwatch</title>
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover"><link rel="icon" href="data:,">
<style nonce="${nonce}">${css}</style><body>${html}<script nonce="${nonce}">(${whileOffline})(${Number(at)})</script>`;
  const policy = `default-src 'none'; connect-src 'self'; img-src data:; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'; frame-ancestors 'none'`;
  return new Response(page, { headers: { "content-type": "text/html", "content-security-policy": policy } });
}

/** A sleeping machine refuses nothing, it only never answers. A page that is merely slow is waited for. */
function unlessUnreachable(loading) {
  return new Promise((resolve, reject) => {
    const probe = () => fetch("/api/health", { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(reject);
    const timer = setTimeout(probe, PATIENCE_MS);
    loading.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

const load = async (event) => (await event.preloadResponse) ?? fetch(event.request);

async function openPage(event) {
  const reply = await unlessUnreachable(load(event)).catch(() => null);
  // Where other browsers reject a preload that failed, Firefox gives a response of the type `error`.
  return reply && reply.type !== "error" && !SERVER_AWAY.includes(reply.status) ? reply : offlinePage();
}

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("activate", (event) => {
  event.waitUntil(Promise.all([self.registration.navigationPreload?.enable(), self.clients.claim()]));
});

self.addEventListener("fetch", (event) => {
  const { mode, method, url } = event.request;
  if (mode !== "navigate" || method !== "GET") return;
  const isPage = !new URL(url).pathname.startsWith("/api/");
  // The browser has already sent the request. Leaving it unanswered here would send it twice.
  event.respondWith(isPage ? openPage(event) : load(event));
});

importScripts("/sw-push.js");
