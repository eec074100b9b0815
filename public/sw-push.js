// The service worker's part in Web Push. sw.js loads it.

const UNREADABLE_PUSH = { title: "Loopwatch", body: "Something may need you. Open Loopwatch to see." };

function noticeIn(data) {
  try {
    const { notification } = data.json();
    return notification.title ? notification : UNREADABLE_PUSH;
  } catch {
    return UNREADABLE_PUSH;
  }
}

/** Always on this origin, where the device is signed in, whatever address the server knows itself by. */
function pageOf(link) {
  const page = new URL("/", self.location.origin);
  try {
    page.pathname = new URL(link).pathname;
  } catch {
    // Without a link it opens the Now screen.
  }
  return page.href;
}

/** iOS shows a second notification with the same tag, where others replace the first. */
async function closeTagged(tag) {
  try {
    for (const shown of await self.registration.getNotifications({ tag })) if (shown.tag === tag) shown.close();
  } catch {
    // The new one must be shown all the same.
  }
}

/** Every push shows a notification, even with the app open: Safari withdraws permission otherwise. */
async function showPush(payload) {
  const { title, body, navigate, tag, data, app_badge: waiting } = noticeIn(payload);
  if (tag) await closeTagged(tag);
  await self.registration.showNotification(title, {
    body,
    tag,
    // A reminder replaces its request's notification, and must buzz again.
    renotify: Boolean(tag),
    icon: "/icons/icon-192.png",
    badge: "/icons/badge-96.png",
    data: { ...data, url: pageOf(navigate) },
  });
  if (Number.isInteger(waiting)) await self.navigator.setAppBadge?.(waiting).catch(() => {});
}

async function openCard(url) {
  const windows = await self.clients.matchAll({ type: "window" });
  const open = windows.find((one) => one.url === url) ?? windows[0];
  if (!open) return self.clients.openWindow(url);
  // First, while the tap still permits it.
  await open.focus().catch(() => {});
  if (open.url !== url) await open.navigate(url).catch(() => self.clients.openWindow(url));
}

async function renewSubscription(given) {
  const headers = { "content-type": "application/json", "x-loopwatch-origin": self.location.origin };
  const { device, publicKey } = await (await fetch("/api/v1/me/push", { headers })).json();
  // Signed out, or turned off.
  if (!device) return;
  const subscription =
    given ??
    (await self.registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey }));
  await fetch("/api/v1/me/push", { method: "PUT", headers, body: JSON.stringify(subscription) });
}

self.addEventListener("push", (event) => event.waitUntil(showPush(event.data)));

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openCard(pageOf(event.notification.data?.url)));
});

self.addEventListener("pushsubscriptionchange", (event) => event.waitUntil(renewSubscription(event.newSubscription)));
