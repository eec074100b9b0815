"use client";

import { usePathname } from "next/navigation";
import { useEffect } from "react";
import { closeSettled } from "@/components/notify/close-settled";
import { forgetScreen, keepScreen } from "./last-known";
import { useHeardAt } from "./live";

/** iOS refuses a badge until notifications are allowed. */
const showBadge = (count: number) => void navigator.setAppBadge?.(count).catch(() => {});

/** The service worker, and the number on the app's icon. Browsers offer neither over plain HTTP. */
export function Installed({ waiting }: { waiting: number }) {
  const heardAt = useHeardAt();
  useEffect(() => {
    navigator.serviceWorker?.register("/sw.js").catch((error) => console.warn("No service worker:", error));
  }, []);
  // After every refresh, since a push may have set another number meanwhile.
  useEffect(() => {
    if (heardAt) showBadge(waiting);
  }, [waiting, heardAt]);
  // Again with each new count, since a request may have closed.
  useEffect(() => {
    const tidy = () => document.hidden || closeSettled().catch((error) => console.warn("No notifications:", error));
    void tidy();
    document.addEventListener("visibilitychange", tidy);
    return () => document.removeEventListener("visibilitychange", tidy);
  }, [waiting]);
  return null;
}

/** Goes on the screen that is to be shown when the server cannot be reached. */
export function KeepForOffline({ renderedAt }: { renderedAt: number }) {
  const heardAt = useHeardAt();
  useEffect(() => {
    if (heardAt && renderedAt) void keepScreen(heardAt);
  }, [heardAt, renderedAt]);
  return null;
}

/** Every way of losing a session ends at the sign-in page: signing out here, being signed out elsewhere, expiry. */
export function ForgetWhenSignedOut() {
  const signedOut = usePathname() === "/sign-in";
  useEffect(() => {
    if (!signedOut) return;
    void forgetScreen();
    showBadge(0);
  }, [signedOut]);
  return null;
}
