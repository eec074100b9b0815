/** Less than any keyboard, and more than a scroll bar. */
const LEAST_KEYBOARD_PX = 100;

/**
 * iOS lays its keyboard over the page, where other systems shrink the page. While it does, this gives the dialog
 * `data-keyboard` and the part of the page that is still visible, for app/globals.css. Gives a function that stops it.
 */
export function keepAboveKeyboard(dialog: HTMLElement): () => void {
  const stop = new AbortController();
  function measure() {
    if (!visualViewport) return;
    const { height, offsetTop, scale } = visualViewport;
    const page = document.documentElement.clientHeight;
    // Zooming in shrinks the visible part too.
    const isUp = !stop.signal.aborted && page - height * scale > LEAST_KEYBOARD_PX;
    dialog.toggleAttribute("data-keyboard", isUp);
    const sizes = { "--visible-top": offsetTop, "--visible-height": height, "--covered": page - offsetTop - height };
    for (const [name, px] of Object.entries(sizes)) dialog.style.setProperty(name, isUp ? `${Math.max(0, px)}px` : "");
  }
  for (const type of ["resize", "scroll"]) visualViewport?.addEventListener(type, measure, { signal: stop.signal });
  measure();
  return () => {
    stop.abort();
    measure();
  };
}
