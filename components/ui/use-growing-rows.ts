import { type RefObject, useEffect, useLayoutEffect } from "react";

const growsByItself = (box: HTMLElement) => getComputedStyle(box).getPropertyValue("field-sizing") === "content";

function fitRows(box: HTMLTextAreaElement, least: number): void {
  // In a closed dialog it has no size to measure.
  if (growsByItself(box) || box.clientWidth === 0) return;
  const { lineHeight, paddingTop, paddingBottom } = getComputedStyle(box);
  const { scrollTop } = box;
  // A box that is taller than its text gives its own height as the text's.
  if (box.scrollHeight <= box.clientHeight) box.rows = least;
  const text = box.scrollHeight - Number.parseFloat(paddingTop) - Number.parseFloat(paddingBottom);
  box.rows = Math.max(least, Math.round(text / Number.parseFloat(lineHeight)));
  box.scrollTop = scrollTop;
}

/** Keeps `rows` at what the text needs, in browsers without `field-sizing`, such as Safari before 26.2. */
export function useGrowingRows(ref: RefObject<HTMLTextAreaElement | null>, least: number): void {
  // After every render, since a draft or an undo changes the text with no input event.
  useLayoutEffect(() => {
    if (ref.current) fitRows(ref.current, least);
  });
  useEffect(() => {
    const box = ref.current;
    if (!box || growsByItself(box)) return;
    const fit = () => fitRows(box, least);
    // A frame later, since a resize from within the observer is reported as an error.
    const resizes = new ResizeObserver(() => requestAnimationFrame(fit));
    resizes.observe(box);
    box.addEventListener("input", fit);
    return () => {
      resizes.disconnect();
      box.removeEventListener("input", fit);
    };
  }, [ref, least]);
}
