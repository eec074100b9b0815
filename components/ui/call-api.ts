export type ApiResult<T> =
  | { ok: true; data: T }
  /** `status` is 0 when no reply came. `detail` is a sentence to show. `problem` is the whole error body. */
  | { ok: false; status: number; code: string; detail: string; problem: Record<string, unknown> };

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

const TIMEOUT_MS = 20_000;
const NO_REPLY = "Loopwatch did not answer, so this may not have been saved. Check your connection and try again.";

/** Calls the API as the signed-in person, as in `callApi("POST", "/api/v1/demo/play")`. Never throws. */
export async function callApi<T = unknown>(method: Method, path: string, body?: unknown): Promise<ApiResult<T>> {
  try {
    const reply = await fetch(path, {
      method,
      headers: { "content-type": "application/json", "x-loopwatch-origin": location.origin },
      body: body === undefined ? undefined : JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const text = await reply.text();
    // A proxy's own page is not JSON, and so counts as no reply.
    const data = text ? JSON.parse(text) : {};
    if (reply.ok) return { ok: true, data };
    const detail = reply.status === 401 ? "You are signed out. Reload the page to sign in again." : data.detail;
    return { ok: false, status: reply.status, code: data.code ?? "unknown", detail: detail ?? NO_REPLY, problem: data };
  } catch {
    return { ok: false, status: 0, code: "unreachable", detail: NO_REPLY, problem: {} };
  }
}
