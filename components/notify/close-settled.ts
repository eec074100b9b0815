import { callApi } from "@/components/ui/call-api";
import type { AgentRequest } from "@/lib/protocol/requests";

/** When the server does not answer, the request may still wait. */
async function isSettled(id: string): Promise<boolean> {
  const reply = await callApi<AgentRequest>("GET", `/api/v1/requests/${id}`);
  return reply.ok ? reply.data.status !== "pending" : reply.status === 404;
}

/** Closes this device's notifications of requests that no longer wait. No push can: each must show something. */
export async function closeSettled(): Promise<void> {
  const worker = await navigator.serviceWorker?.getRegistration();
  // Safari has no notifications outside the Home Screen.
  for (const shown of (await worker?.getNotifications?.()) ?? []) {
    const requests: string[] = shown.data?.requests ?? [];
    if (requests.length > 0 && (await Promise.all(requests.map(isSettled))).every(Boolean)) shown.close();
  }
}
