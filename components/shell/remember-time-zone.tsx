"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { TIME_ZONE_COOKIE } from "@/lib/values/time-zone";

function rememberTimeZone(): string {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
  document.cookie = `${TIME_ZONE_COOKIE}=${encodeURIComponent(timeZone)}; path=/; max-age=31536000; samesite=lax`;
  return timeZone;
}

/** On every page, sign-in included, so that the server knows the zone before it first draws a day. */
export function RememberTimeZone() {
  useEffect(() => void rememberTimeZone(), []);
  return null;
}

/** Draws the page again if the zone that its request named is no longer the browser's, as after a flight. */
export function FollowTimeZone({ requested }: { requested: string | undefined }) {
  const router = useRouter();
  useEffect(() => {
    if (rememberTimeZone() !== requested) router.refresh();
  }, [requested, router]);
  return null;
}
