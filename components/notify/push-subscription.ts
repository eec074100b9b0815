import { callApi } from "@/components/ui/call-api";
import type { Destination, PushStanding } from "@/lib/protocol/notify";

export const PUSH_PATH = "/api/v1/me/push";
const WANTED = "loopwatch.push";
const DEVICES = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];

/** Whether push was turned on in this browser. It outlives a sign-in, to tell a lost subscription from one turned off. */
export function isWanted(): boolean {
  try {
    return localStorage.getItem(WANTED) !== null;
  } catch {
    return false;
  }
}

function setWanted(wanted: boolean): void {
  try {
    if (wanted) localStorage.setItem(WANTED, "on");
    else localStorage.removeItem(WANTED);
  } catch {
    // Without storage push still works. Only the warning of its loss does not.
  }
}

/** `ready` alone would wait for ever on a worker that cannot be installed. */
async function pushManager(): Promise<PushManager> {
  await navigator.serviceWorker.register("/sw.js");
  return (await navigator.serviceWorker.ready).pushManager;
}

function isFor({ options }: PushSubscription, publicKey: string): boolean {
  const key = btoa(String.fromCharCode(...new Uint8Array(options.applicationServerKey ?? new ArrayBuffer(0))));
  return key.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "") === publicKey;
}

/** Subscribes the browser if need be, and registers that with the server. Gives the device, or an error to show. */
export async function subscribe({ publicKey, device }: PushStanding): Promise<Destination | string> {
  let subscription: PushSubscription;
  try {
    const manager = await pushManager();
    const before = await manager.getSubscription();
    const usable = before && device && device.status !== "dead" && isFor(before, publicKey);
    if (!usable) await before?.unsubscribe();
    subscription = usable
      ? before
      : await manager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
  } catch (error) {
    const said = error instanceof Error ? ` It says: “${error.message}”.` : "";
    return `This browser could not subscribe to its push service.${said} Check your connection and leave private browsing, or use ntfy instead.`;
  }
  const stored = await callApi<Destination>("PUT", PUSH_PATH, {
    ...subscription.toJSON(),
    name: DEVICES.find((name) => navigator.userAgent.includes(name)),
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  });
  if (stored.ok) setWanted(true);
  return stored.ok ? stored.data : stored.detail;
}

/** Gives an error to show, or null. */
export async function unsubscribe(): Promise<string | null> {
  const removed = await callApi("DELETE", PUSH_PATH);
  if (!removed.ok && removed.status !== 404) return removed.detail;
  setWanted(false);
  // The server has forgotten it, so nothing more is sent even if this fails.
  await pushManager()
    .then(async (manager) => (await manager.getSubscription())?.unsubscribe())
    .catch(() => {});
  return null;
}

/** Renews a subscription that the browser has dropped or changed. True if push was on and cannot be renewed. */
export async function isPushLost(): Promise<boolean> {
  const standing = await callApi<PushStanding>("GET", PUSH_PATH);
  if (!standing.ok) return false;
  // Never turned on unasked: someone else may have signed in here, or an owner removed the device.
  if (!standing.data.device) return isWanted();
  return window.Notification?.permission !== "granted" || typeof (await subscribe(standing.data)) === "string";
}
