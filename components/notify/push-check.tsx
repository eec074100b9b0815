"use client";

import { usePathname } from "next/navigation";
import { useEffect, useState } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { StatusLabel } from "@/components/ui/status-label";
import { isPushLost, isWanted, unsubscribe } from "./push-subscription";

const PAGE = "/settings/notifications";

/** Browsers drop push subscriptions silently, so this checks whenever the app opens or becomes visible. */
export function PushCheck() {
  const [lost, setLost] = useState(false);
  // No warning in Settings, where push is turned back on. Leaving Settings runs the check again.
  const inSettings = usePathname().startsWith("/settings");
  useEffect(() => {
    if (inSettings) return setLost(false);
    async function check() {
      const mayBeOn = isWanted() || window.Notification?.permission === "granted";
      if (mayBeOn && !document.hidden) setLost(await isPushLost());
    }
    void check();
    document.addEventListener("visibilitychange", check);
    return () => document.removeEventListener("visibilitychange", check);
  }, [inSettings]);
  if (!lost || inSettings) return null;
  return (
    // The warning overlays the page, so that it does not shift a button that is about to be tapped.
    <aside
      aria-label="Push"
      className="fixed inset-x-2 top-[max(0.5rem,env(safe-area-inset-top))] z-30 mx-auto flex max-w-lg items-center gap-3 rounded-2xl border border-warn/50 bg-card p-2 pl-4 shadow-lg"
    >
      <p role="status" className="min-w-0 flex-1 leading-tight">
        <StatusLabel tone="warn">Push has stopped on this device</StatusLabel>
      </p>
      <Button variant="quiet" className="shrink-0" onClick={async () => setLost((await unsubscribe()) !== null)}>
        Leave off
      </Button>
      <ButtonLink href={PAGE}>Fix</ButtonLink>
    </aside>
  );
}
