"use client";

import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useHydrated } from "./use-hydrated";

/** How long the buttons stay disabled: longer than a tap that is already under way takes to land. */
const SETTLE_MS = 900;
const TOLERANCE_PX = 4;

const countOverlays = () => document.querySelectorAll("dialog[open], [data-overlay]").length;

/** Calls `onMoved`, before the next paint, when anything but the person's own scrolling moves or uncovers the element. */
function watchPlace(element: HTMLElement, fixed: boolean, onMoved: () => void): () => void {
  function measure() {
    const { top, left } = element.getBoundingClientRect();
    // The scroll position counts too: a page that gets shorter scrolls by itself.
    return [top, left, fixed ? 0 : scrollY];
  }
  let last = measure();
  let overlays = countOverlays();
  let byKeyboard = false;

  function check() {
    const [place, before] = [measure(), overlays];
    overlays = countOverlays();
    // Disabling would take the focus from someone who closed a dialog with a key, and who has no tap under way.
    const uncovered = overlays < before && !byKeyboard;
    if (!uncovered && place.every((value, at) => Math.abs(value - (last[at] ?? 0)) < TOLERANCE_PX)) return;
    last = place;
    onMoved();
  }

  const mutations = new MutationObserver(check);
  mutations.observe(document.body, {
    childList: true,
    characterData: true,
    subtree: true,
    attributeFilter: ["open", "class"],
  });
  const resizes = new ResizeObserver(check);
  resizes.observe(document.body);
  const stop = new AbortController();
  const options = { passive: true, capture: true, signal: stop.signal };
  addEventListener("scroll", () => (last = measure()), options);
  addEventListener("keydown", () => (byKeyboard = true), options);
  addEventListener("pointerdown", () => (byKeyboard = false), options);
  return () => {
    mutations.disconnect();
    resizes.disconnect();
    stop.abort();
  };
}

/**
 * Its buttons cannot be pressed just after they appear, move or are uncovered, so a tap that was meant for what stood
 * there before does nothing. `fixed`: they are in a bar or a dialog, which stays put when the page scrolls.
 */
export function TapGuard({
  fixed = false,
  className,
  children,
}: {
  fixed?: boolean;
  className: string;
  children: ReactNode;
}) {
  const box = useRef<HTMLFieldSetElement>(null);
  const [settled, setSettled] = useState(false);
  // Buttons that came with the page were in sight before its scripts ran.
  const [mountedAfterHydration] = useState(useHydrated());
  useLayoutEffect(() => {
    if (!box.current) return;
    let timer = setTimeout(() => setSettled(true), mountedAfterHydration && !fixed ? SETTLE_MS : SETTLE_MS / 2);
    const stop = watchPlace(box.current, fixed, () => {
      // An ordinary update may be rendered after the next paint, which would show a live button in its new place.
      flushSync(() => setSettled(false));
      clearTimeout(timer);
      timer = setTimeout(() => setSettled(true), SETTLE_MS);
    });
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [fixed, mountedAfterHydration]);
  return (
    <fieldset ref={box} disabled={!settled} className={`min-w-0 ${className}`}>
      {children}
    </fieldset>
  );
}
