import { useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import { type ApiResult, callApi, type Method } from "./call-api";
import { useHydrated } from "./use-hydrated";

/**
 * `callApi` with what a form needs around it. The screen is read again after a success or a conflict, and `busy` lasts
 * until then. It is also true before the page's scripts run, when a press would be lost.
 */
export function useWrite() {
  const router = useRouter();
  const hydrated = useHydrated();
  const [sending, setSending] = useState(false);
  const [refreshing, startRefresh] = useTransition();
  const [error, setError] = useState<string | null>(null);

  async function write<T = unknown>(method: Method, path: string, body?: unknown): Promise<ApiResult<T>> {
    setSending(true);
    setError(null);
    const result = await callApi<T>(method, path, body);
    if (!result.ok) setError(result.detail);
    if (result.ok || result.status === 409) startRefresh(() => router.refresh());
    setSending(false);
    return result;
  }

  return { write, busy: sending || refreshing || !hydrated, sending, error, setError };
}
