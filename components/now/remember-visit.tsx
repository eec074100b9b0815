"use client";

import { useEffect } from "react";

/** Notes, on leaving, how recent the screen was, so that the next visit can tell what finished since. */
export function RememberVisit({ cookie, now }: { cookie: string; now: number }) {
  useEffect(() => {
    function note() {
      // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
      if (document.hidden) document.cookie = `${cookie}=${now}; path=/; max-age=31536000; samesite=lax`;
    }
    document.addEventListener("visibilitychange", note);
    return () => document.removeEventListener("visibilitychange", note);
  }, [cookie, now]);
  return null;
}
