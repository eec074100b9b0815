"use client";

import { type ReactNode, useEffect, useRef, useState } from "react";
import { useHydrated } from "./use-hydrated";

/** Longer than a finger takes to land once it is on its way. */
const SETTLE_MS = 900;

/**
 * Its buttons cannot be pressed just after they appear or are moved by something else on the page, so a tap that was
 * meant for what stood there before does nothing. `fixed`: they stay put when the page changes.
 */
export function Steady({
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
  const [arrived] = useState(useHydrated());
  useEffect(() => {
    let timer = setTimeout(() => setSettled(true), arrived && !fixed ? SETTLE_MS : SETTLE_MS / 2);
    if (fixed) return () => clearTimeout(timer);
    // Both count: a page that gets shorter scrolls by itself, which moves on the glass what stays put on the page.
    const measure = () => ({ onGlass: box.current?.getBoundingClientRect().top ?? 0, scrolled: scrollY });
    let last = measure();
    const follow = () => {
      last = { onGlass: last.onGlass + last.scrolled - scrollY, scrolled: scrollY };
    };
    const changes = new MutationObserver(() => {
      const now = measure();
      if (Math.abs(now.onGlass - last.onGlass) < 4 && Math.abs(now.scrolled - last.scrolled) < 4) return;
      last = now;
      setSettled(false);
      clearTimeout(timer);
      timer = setTimeout(() => setSettled(true), SETTLE_MS);
    });
    changes.observe(document.body, { childList: true, characterData: true, subtree: true });
    addEventListener("scroll", follow, { passive: true });
    return () => {
      changes.disconnect();
      removeEventListener("scroll", follow);
      clearTimeout(timer);
    };
  }, [fixed, arrived]);
  return (
    <fieldset ref={box} disabled={!settled} className={`min-w-0 ${className}`}>
      {children}
    </fieldset>
  );
}
