import { useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import type { FieldError } from "@/lib/values/field-error";
import { type ApiResult, type CallOptions, callApi, type Method } from "./call-api";
import { useHydrated } from "./use-hydrated";

/**
 * `callApi` with what a form needs around it. The screen is read again after a success or a conflict, and `busy` lasts
 * until then. It is also true before the page's scripts run, when a press would be lost.
 */
export function useWrite(options?: CallOptions) {
  const router = useRouter();
  const hydrated = useHydrated();
  const [sending, setSending] = useState(false);
  const [refreshing, startRefresh] = useTransition();
  const [failure, setFailure] = useState<{ detail: string; fieldErrors?: FieldError[] } | null>(null);
  const setError = (detail: string | null) => setFailure(detail === null ? null : { detail });

  async function write<T = unknown>(method: Method, path: string, body?: unknown): Promise<ApiResult<T>> {
    setSending(true);
    setFailure(null);
    const result = await callApi<T>(method, path, body, options);
    if (!result.ok) setFailure(result);
    if (result.ok || result.status === 409) startRefresh(() => router.refresh());
    setSending(false);
    return result;
  }

  const busy = sending || refreshing || !hydrated;
  return { write, busy, sending, error: failure?.detail ?? null, fieldErrors: failure?.fieldErrors, setError };
}
