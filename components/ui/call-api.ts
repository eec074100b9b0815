import type { FieldError } from "@/lib/values/field-error";
import { keyFor } from "./write-keys";

export type ApiResult<T> =
  | { ok: true; data: T }
  /** `status` is 0 when no reply came. `detail` is a sentence to show. `problem` is the whole error body. */
  | {
      ok: false;
      status: number;
      code: string;
      detail: string;
      fieldErrors: FieldError[];
      problem: Record<string, unknown>;
    };

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

export interface CallOptions {
  /** For how long an unanswered write that is made again counts as its repeat. Absent: until it is answered. */
  repeatMs?: number;
  /** A POST that changes nothing, and so needs no key. */
  readOnly?: boolean;
}

/** For a button with nothing typed: a Stop that is tapped a while later is meant for the run as it is then. */
export const BUTTON_CALL: CallOptions = { repeatMs: 60_000 };

/**
 * For a button that sets a state which anyone can set back, as Pause and Resume do. Setting it twice does no harm, while a
 * tap that is taken for a repeat would be dropped although someone else has set it back since.
 */
export const STATE_CALL: CallOptions = { repeatMs: 0 };

export const TIMEOUT_MS = 20_000;
const NO_REPLY = "Loopwatch did not answer, so this may not have been saved. Check your connection and try again.";

async function send<T>(method: Method, path: string, body: unknown, key: string | undefined): Promise<ApiResult<T>> {
  try {
    const reply = await fetch(path, {
      method,
      headers: {
        "content-type": "application/json",
        "x-loopwatch-origin": location.origin,
        ...(key && { "idempotency-key": key }),
      },
      body: body === undefined ? undefined : JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const text = await reply.text();
    // A proxy's own page is not JSON, and so counts as no reply.
    const data = text ? JSON.parse(text) : {};
    if (reply.ok) return { ok: true, data };
    const fieldErrors: FieldError[] = data.errors ?? [];
    const said = fieldErrors.map(({ message }) => message).join(" ") || (data.detail ?? NO_REPLY);
    const detail = reply.status === 401 ? "You are signed out. Reload the page to sign in again." : said;
    return { ok: false, status: reply.status, code: data.code ?? "unknown", detail, fieldErrors, problem: data };
  } catch {
    return { ok: false, status: 0, code: "unreachable", detail: NO_REPLY, fieldErrors: [], problem: {} };
  }
}

/**
 * Calls the API as the signed-in person, as in `callApi("POST", "/api/v1/demo/play")`. Never throws. A write whose reply
 * was lost is safe to make again: it is carried out once, and the repeat gets the first one's reply.
 */
export async function callApi<T = unknown>(
  method: Method,
  path: string,
  body?: unknown,
  { repeatMs, readOnly = method === "GET" }: CallOptions = {},
): Promise<ApiResult<T>> {
  if (readOnly) return send(method, path, body, undefined);
  const { key, succeeded } = keyFor(method, path, body, repeatMs);
  // A PUT or PATCH says how things are to be, so it is right to apply it again.
  const result = await send<T>(method, path, body, method === "POST" || method === "DELETE" ? key : undefined);
  // A refusal of a repeat, such as a 429, says nothing about the first try, so only a success ends the key.
  if (result.ok) succeeded();
  return result;
}
