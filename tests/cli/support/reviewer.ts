import { expect } from "vitest";
import { apiOf } from "../../support/api";
import { until } from "../../support/process";

/** A person at the API, who waits for what a command in the background has yet to do. */
export function reviewer({ url }: { url: string }, agentToken?: string) {
  const api = apiOf(url, agentToken);
  const run = (key: string) => until(() => api.run(key), `the run ${key}`);
  async function call(path: string, body?: unknown) {
    const reply = await (body ? api.owner.post(path, body) : api.owner.get(path));
    expect(reply.status, reply.text).toBeLessThan(300);
    return reply.body;
  }
  /** The pending requests with this run key or title. */
  const pending = async (mark: string) =>
    (await call("requests?status=pending&limit=1000")).items.filter((one) => one.run === mark || one.title === mark);
  return {
    ...api,
    call,
    run,
    pending,
    runIn: (key: string, state: string) => until(async () => (await run(key)).state === state, `the state ${state}`),
    asked: (mark: string) => until(async () => (await pending(mark))[0], "a request"),
    direct: (key: string, kind: string, text?: string) => run(key).then(() => api.direct(key, { kind, text })),
    receipt: (key: string, of: string) =>
      until(async () => (await api.events(key)).find((event) => event.of === of), "a receipt"),
  };
}
