"use client";

import { useLinkStatus } from "next/link";

/** Goes inside a link: a bar at the top of the screen while its page loads. */
export function LinkPending() {
  const { pending } = useLinkStatus();
  return pending && <span aria-hidden className="fixed inset-x-0 top-0 z-50 h-0.5 bg-ask motion-safe:animate-pulse" />;
}
