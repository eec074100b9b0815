import type { Locator, Page } from "@playwright/test";

/**
 * Runs in the page, so it names no inner function: tsx would wrap that in a helper which the page lacks. What it gives says
 * whether `TapGuard` disabled the button during a press, and no button was clicked.
 */
function watchPress(element: Element) {
  const guard = element.closest("button")?.closest("fieldset");
  let [held, clicked] = [false, false];
  const stop = new AbortController();
  const observer = new MutationObserver(() => (held ||= guard?.disabled === true));
  if (guard) observer.observe(guard, { attributeFilter: ["disabled"] });
  const options = { capture: true, signal: stop.signal };
  addEventListener("click", ({ target }) => (clicked ||= !!(target as Element).closest("button:enabled")), options);
  return async () => {
    // The click of a tap comes a little after the touch.
    while (held && !clicked && guard?.isConnected && guard.disabled) await new Promise((next) => setTimeout(next, 20));
    observer.disconnect();
    stop.abort();
    return held && !clicked;
  };
}

const wrapped = new WeakSet<Locator>();

/**
 * `TapGuard` drops a press on a button that has just moved, and a live update can move it after Playwright has found it
 * enabled. A person would press again, and so does every `tap` and `click` from here on.
 */
export function pressAgainWhenGuarded(page: Page): void {
  const locator: Locator = Object.getPrototypeOf(page.locator("html"));
  if (wrapped.has(locator)) return;
  wrapped.add(locator);
  for (const method of ["tap", "click"] as const) {
    const press = locator[method];
    locator[method] = async function (this: Locator, options?: Parameters<Locator["tap"]>[0]) {
      if (options?.force) return press.call(this, options);
      for (let again = true; again; ) {
        const lost = await this.evaluateHandle(watchPress);
        await press.call(this, options);
        // It fails if the press has loaded another page.
        again = await lost.evaluate((ask) => ask()).catch(() => false);
      }
    };
  }
}
