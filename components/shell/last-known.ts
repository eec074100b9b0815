/** public/sw.js reads the same entry. */
const CACHE = "loopwatch";
const LAST_KNOWN = "/last-known";

const BANNER = `<p role="status" class="sticky top-[env(safe-area-inset-top)] z-30 mt-3 rounded-xl bg-warn-soft px-3 py-2.5 text-sm">
<strong class="block font-semibold text-warn">Offline · updated <span data-age></span> ago</strong>
This is the last known Now screen. You can decide again once Loopwatch is back.</p>`;

async function readStyles(): Promise<string> {
  const links = [...document.querySelectorAll<HTMLLinkElement>("link[rel=stylesheet]")];
  const replies = await Promise.all(links.map(({ href }) => fetch(href, { cache: "force-cache" })));
  if (replies.some(({ ok }) => !ok)) throw new Error("A style sheet could not be read.");
  return (await Promise.all(replies.map((reply) => reply.text()))).join("\n");
}

/** The screen as it stands, with nothing left that could be pressed. */
function copyScreen(main: HTMLElement): string {
  const copy = main.cloneNode(true) as HTMLElement;
  for (const part of copy.querySelectorAll("dialog, script, button:has(img), [data-freshness], [data-overlay]"))
    part.remove();
  for (const control of copy.querySelectorAll("button, input, select")) control.setAttribute("disabled", "");
  for (const link of copy.querySelectorAll("a")) link.removeAttribute("href");
  copy.insertAdjacentHTML("afterbegin", BANNER);
  return copy.outerHTML;
}

/** Keeps a copy of the screen, which was current at `at`. Over plain HTTP a browser has nowhere to keep it. */
export async function keepScreen(at: number): Promise<void> {
  const main = document.querySelector("main");
  if (!main || !("caches" in window)) return;
  const html = copyScreen(main);
  try {
    // The cache is opened before the styles are fetched, so that a sign-out meanwhile deletes this copy too.
    const cache = await caches.open(CACHE);
    await cache.put(LAST_KNOWN, new Response(JSON.stringify({ at, html, css: await readStyles() })));
  } catch {
    // Storage is full or switched off. The copy before this one stays, with its own age.
  }
}

export async function forgetScreen(): Promise<void> {
  if ("caches" in window) await caches.delete(CACHE).catch(() => false);
}
