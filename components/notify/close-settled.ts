import { callApi } from "@/components/ui/call-api";
import type { AgentRequest } from "@/lib/protocol/requests";

/** False when the server does not answer, since the request may still be pending. */
async function isSettled(id: string): Promise<boolean> {
  const reply = await callApi<AgentRequest>("GET", `/api/v1/requests/${id}`);
  return reply.ok ? reply.data.status !== "pending" : reply.status === 404;
}

/** Closes this device's notifications of closed requests. A push cannot do it: browsers make each push show one. */
export async function closeSettled(): Promise<void> {
  const worker = await navigator.serviceWorker?.getRegistration();
  // Safari has no notifications outside the Home Screen.
  const all = (await worker?.getNotifications?.()) ?? [];
  for (const shown of all) {
    const requests: string[] = shown.data?.requests ?? [];
    // iOS keeps a notification that a later one with its tag should have replaced. The list has the oldest first.
    const replaced = shown.tag && shown !== all.findLast(({ tag }) => tag === shown.tag);
    if (replaced || (requests.length > 0 && (await Promise.all(requests.map(isSettled))).every(Boolean))) shown.close();
  }
}
