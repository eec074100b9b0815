import type { Directive } from "../protocol/directives";
import type { List } from "../protocol/fields";
import type { Connection } from "./config";
import { POLL } from "./requests";
import { retry, sleep } from "./retry";
import { type Reply, refusalError, send } from "./transport";

/** A directive is listed until its receipt comes, so a poll returns at once while one waits to be applied. */
const MIN_POLL_MS = 1000;

/** A run's directives that have no receipt yet, oldest first. */
export function fetchDirectives(
  connection: Connection,
  run: string,
  {
    waitSeconds = 0,
    timeoutMs = waitSeconds * 1000 + 15_000,
    signal,
  }: { waitSeconds?: number; timeoutMs?: number; signal?: AbortSignal } = {},
): Promise<Reply<List<Directive>>> {
  const path = `/api/v1/directives?${new URLSearchParams({ run, wait: String(waitSeconds) })}`;
  return send(connection, { method: "GET", path, expect: "items", timeoutMs, signal });
}

/** Each of a run's directives once, until the signal aborts. Throws if the server refuses. */
export async function* watchDirectives(
  connection: Connection,
  run: string,
  signal: AbortSignal,
): AsyncGenerator<Directive> {
  const seen = new Set<string>();
  while (!signal.aborted) {
    const began = Date.now();
    const poll = () => fetchDirectives(connection, run, { waitSeconds: POLL.seconds, signal });
    const reply = await retry(poll, { signal });
    // 404: the run's first event is still on its way.
    if (reply.kind === "refused" && reply.status !== 404) throw refusalError(connection, reply);
    for (const directive of reply.kind === "ok" ? reply.body.items : []) {
      if (seen.has(directive.id) || signal.aborted) continue;
      seen.add(directive.id);
      yield directive;
    }
    await sleep(Math.min(MIN_POLL_MS, began + MIN_POLL_MS - Date.now()), signal);
  }
}
