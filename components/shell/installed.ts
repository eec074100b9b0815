"use client";

import { usePathname } from "next/navigation";
import { useEffect, useRef } from "react";
import { closeSettled } from "@/components/notify/close-settled";
import { useRefreshedAt } from "../ui/freshness";
import { forgetScreen, keepScreen } from "./last-known";

/** iOS refuses a badge until notifications are allowed. */
const showBadge = (count: number) => void navigator.setAppBadge?.(count).catch(() => {});

/** The service worker, and the number on the app's icon. Browsers offer neither over plain HTTP. */
export function Installed({ waiting }: { waiting: number }) {
  const refreshedAt = useRefreshedAt();
  useEffect(() => {
    navigator.serviceWorker?.register("/sw.js").catch((error) => console.warn("No service worker:", error));
  }, []);
  // After every refresh, since a push may have set another number meanwhile.
  useEffect(() => {
    if (refreshedAt) showBadge(waiting);
  }, [waiting, refreshedAt]);
  // Runs again when `waiting` changes, since a request may have closed.
  useEffect(() => {
    const tidy = () => document.hidden || closeSettled().catch((error) => console.warn("No notifications:", error));
    void tidy();
    document.addEventListener("visibilitychange", tidy);
    return () => document.removeEventListener("visibilitychange", tidy);
  }, [waiting]);
  return null;
}

/** A copy costs the browser as much as the refresh itself. */
const KEEP_EVERY_MS = 10_000;

/** Caches the screen that it is rendered on, for the service worker to show when the server is unreachable. */
export function KeepForOffline() {
  const refreshedAt = useRefreshedAt();
  const keptAt = useRef(-Infinity);
  useEffect(() => {
    if (!refreshedAt) return;
    const keep = () => {
      cancel();
      keptAt.current = performance.now();
      void keepScreen(refreshedAt);
    };
    const timer = setTimeout(keep, Math.max(0, keptAt.current + KEEP_EVERY_MS - performance.now()));
    const cancel = () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", keep);
    };
    document.addEventListener("visibilitychange", keep);
    return cancel;
  }, [refreshedAt]);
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
