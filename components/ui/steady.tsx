"use client";

import { type ReactNode, useEffect, useRef, useState } from "react";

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
  useEffect(() => {
    const topOf = () => Math.round((box.current?.getBoundingClientRect().top ?? 0) + scrollY);
    let top = topOf();
    let timer = setTimeout(() => setSettled(true), SETTLE_MS / 2);
    const changes = new MutationObserver(() => {
      if (Math.abs(topOf() - top) < 4) return;
      top = topOf();
      setSettled(false);
      clearTimeout(timer);
      timer = setTimeout(() => setSettled(true), SETTLE_MS);
    });
    if (!fixed) changes.observe(document.body, { childList: true, characterData: true, subtree: true });
    return () => {
      changes.disconnect();
      clearTimeout(timer);
    };
  }, [fixed]);
  return (
    <fieldset ref={box} disabled={!settled} className={`min-w-0 ${className}`}>
      {children}
    </fieldset>
  );
}
