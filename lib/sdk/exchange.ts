// What the two ways of sending a request have in common: http-client.ts and plain-socket.ts.
import type { JsonObject } from "../values/json";

export interface Outgoing {
  url: string;
  method: string;
  headers: Record<string, string>;
  body: string | Buffer | undefined;
  /** In place of `body`. */
  pieces: AsyncIterable<Buffer> | undefined;
  /** How long the connection may be silent, in milliseconds. */
  timeout: number;
  unref: boolean | undefined;
  signal: AbortSignal | undefined;
}

export interface Incoming {
  status: number;
  /** Null unless it is a JSON object. */
  body: JsonObject | null;
  location?: string;
  retryAfter?: string;
}

interface Destroyable {
  destroy(error: Error): unknown;
  on(event: "close", listener: () => void): unknown;
}

/** As Node's `signal` option does, whose watch for the end of a stream costs a hook a millisecond to set up. */
export function destroyOnAbort(stream: Destroyable, signal: AbortSignal): void {
  const destroy = () => void stream.destroy(new Error("no reply in time"));
  if (signal.aborted) destroy();
  signal.addEventListener("abort", destroy);
  stream.on("close", () => signal.removeEventListener("abort", destroy));
}
