"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { ErrorText, Notice } from "@/components/ui/notice";
import { StatusLabel } from "@/components/ui/status-label";
import type { PushStanding } from "@/lib/protocol/notify";
import { type Obstacle, obstacleIn, thisBrowser } from "./push-obstacle";
import { PUSH_PATH, subscribe, unsubscribe } from "./push-subscription";
import { TestButton } from "./test-button";

const NOT_ALLOWED = "Notifications were not allowed. Try again, and choose Allow when the browser asks.";
const IF_NOTHING_SHOWS =
  "If nothing shows within a minute, check Do Not Disturb and the device's notification settings.";

type PushState = { obstacle: Obstacle } | { standing: PushStanding; on: boolean };

/** What the server has is not enough to say "on": the browser must still hold the same subscription. */
async function readPushState(): Promise<{ found?: PushState; error?: string }> {
  const obstacle = obstacleIn(thisBrowser());
  if (obstacle) return { found: { obstacle } };
  const reply = await callApi<PushStanding>("GET", PUSH_PATH);
  if (!reply.ok) return { error: "Loopwatch could not say whether push is on. Reload the page to try again." };
  const standing = reply.data;
  if (!standing.device || Notification.permission !== "granted") return { found: { standing, on: false } };
  const device = await subscribe(standing);
  return typeof device === "string"
    ? { found: { standing, on: false }, error: device }
    : { found: { standing, on: true } };
}

/** Turns push on for this device and sends a test, or says why it cannot. `children` are more buttons for when it is on. */
export function PushSetup({ children }: { children?: ReactNode }) {
  const router = useRouter();
  const [{ found, error }, setState] = useState<Awaited<ReturnType<typeof readPushState>>>({});
  const [busy, setBusy] = useState(false);
  const refreshState = useCallback(async () => setState(await readPushState()), []);
  useEffect(() => {
    void refreshState();
    // Permission is changed elsewhere, in the device's settings.
    const onReturn = () => document.hidden || refreshState();
    document.addEventListener("visibilitychange", onReturn);
    return () => document.removeEventListener("visibilitychange", onReturn);
  }, [refreshState]);

  async function change(work: () => Promise<unknown>) {
    setBusy(true);
    const failure = await work();
    const now = await readPushState();
    const explained = now.found && "obstacle" in now.found;
    setState(typeof failure === "string" && !explained ? { ...now, error: failure } : now);
    setBusy(false);
    router.refresh();
  }

  if (!found)
    return error ? <ErrorText>{error}</ErrorText> : <p className="text-muted text-sm">Checking this device…</p>;
  if ("obstacle" in found) {
    return (
      <Notice tone="warn" title={found.obstacle.why}>
        {found.obstacle.advice}
      </Notice>
    );
  }
  // Safari asks only from within the tap itself, so nothing is awaited before it.
  const turnOn = async () =>
    (await Notification.requestPermission()) === "granted" ? subscribe(found.standing) : NOT_ALLOWED;
  return (
    <div className="grid gap-3">
      <p>
        <StatusLabel tone={found.on ? "good" : "muted"}>Push is {found.on ? "on" : "off"} for this device</StatusLabel>
      </p>
      {found.on ? (
        <TestButton path={`${PUSH_PATH}/test`} hint={IF_NOTHING_SHOWS} onDone={refreshState}>
          {children}
          <Button busy={busy} onClick={() => change(unsubscribe)}>
            Turn off
          </Button>
        </TestButton>
      ) : (
        <Button variant="primary" busy={busy} onClick={() => change(turnOn)}>
          Turn on push
        </Button>
      )}
      <ErrorText>{error}</ErrorText>
    </div>
  );
}
