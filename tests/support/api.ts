import { randomUUID } from "node:crypto";
import { AGENT_TOKEN, OWNER, PERSONAL_TOKEN } from "./server";

/** A key that no other test uses, since tests share a server. */
export const uniqueKey = (name = "run") => `${name}-${randomUUID().slice(0, 8)}`;

/** Calls the API with these headers. A string or buffer is sent as it is, anything else as JSON. */
export function callerWith(url: string, headers: Record<string, string>) {
  async function call(method: string, path: string, body?: unknown, more: Record<string, string> = {}) {
    const raw = typeof body === "string" || body instanceof Uint8Array;
    const response = await fetch(url + (path.startsWith("/") ? path : `/api/v1/${path}`), {
      method,
      headers: { ...headers, ...more },
      body: (raw ? body : JSON.stringify(body)) as BodyInit,
      redirect: "manual",
    });
    const text = await response.text();
    const isJson =
      /json($|;)/.test(response.headers.get("content-type") ?? "") &&
      !/ndjson/.test(response.headers.get("content-type") ?? "");
    return { status: response.status, headers: response.headers, text, body: isJson && text ? JSON.parse(text) : null };
  }
  return {
    call,
    get: (path: string) => call("GET", path),
    post: (path: string, body?: unknown, more?: Record<string, string>) => call("POST", path, body, more),
    delete: (path: string) => call("DELETE", path),
  };
}

export const callerFor = (url: string, token: string) => callerWith(url, { authorization: `Bearer ${token}` });

/** Signs in as a browser does. `cookie` is empty when that failed, and `error` says why. */
export const signIn = (url: string, { email, password } = OWNER, headers: Record<string, string> = {}) =>
  signInBy(url, "credentials", { email, password }, headers);

export async function signInBy(
  url: string,
  provider: string,
  fields: Record<string, string>,
  headers: Record<string, string> = {},
) {
  const cookiesOf = (response: Response) => response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]);
  const csrf = await fetch(`${url}/api/auth/csrf`, { headers });
  const { csrfToken } = await csrf.json();
  const reply = await fetch(`${url}/api/auth/callback/${provider}`, {
    method: "POST",
    headers: { ...headers, cookie: [headers.cookie ?? [], cookiesOf(csrf)].flat().join("; ") },
    body: new URLSearchParams({ csrfToken, ...fields, json: "true" }),
  });
  const cookie = cookiesOf(reply).find((one) => one?.startsWith("loopwatch.session=")) ?? "";
  return { cookie, error: new URL((await reply.json()).url).searchParams.get("error"), reply };
}

/** The API of a test server, as its agent and as its owner. Paths without a slash in front are under /api/v1/. */
export function apiOf(url: string, agentToken = AGENT_TOKEN) {
  const agent = callerFor(url, agentToken);
  const owner = callerFor(url, PERSONAL_TOKEN);
  const ok = ({ status, body, text }: Awaited<ReturnType<typeof agent.get>>) => {
    if (status >= 300) throw new Error(`The server answered ${status}: ${text}`);
    return body;
  };
  /** The run with this key, or undefined. */
  const run = async (key: string) => ok(await agent.get(`runs?key=${encodeURIComponent(key)}`)).items[0];
  const under = async (key: string, list: string) =>
    ok(await owner.get(`runs/${(await run(key)).id}/${list}?limit=1000`)).items;
  return {
    url,
    agent,
    owner,
    run,
    events: (key: string) => under(key, "events"),
    verdicts: (key: string) => under(key, "verdicts"),
    attach: async (content: Buffer | string, name = "file") =>
      ok(await agent.post(`attachments?name=${encodeURIComponent(name)}`, content)).id,
    /** An attachment's bytes, or null if it is not there. */
    async attachment(id: string) {
      const headers = { authorization: `Bearer ${PERSONAL_TOKEN}` };
      const reply = await fetch(`${url}/api/v1/attachments/${id}`, { headers });
      return reply.status === 404 ? null : Buffer.from(await reply.arrayBuffer());
    },
    /** Sends events of one run, and fails if any is rejected. */
    async send(key: string, ...events: object[]) {
      const reply = ok(
        await agent.post(
          "events",
          events.map((event) => ({ run: key, ...event })),
        ),
      );
      if (reply.rejected.length > 0) throw new Error(`Events were rejected: ${JSON.stringify(reply.rejected)}`);
      return reply;
    },
    ask: async (key: string, fields: object = {}) =>
      ok(await agent.post("requests", { run: key, kind: "approval", title: "Push?", ...fields })),
    request: async (id: string) => ok(await owner.get(`requests/${id}`)),
    pending: async (key: string) => ok(await owner.get(`requests?status=pending&run=${encodeURIComponent(key)}`)).items,
    decide: async (id: string, decision: object = { outcome: "approved" }) =>
      ok(await owner.post(`requests/${id}/decision`, decision)),
    direct: async (key: string, directive: object) =>
      ok(await owner.post(`runs/${(await run(key)).id}/directives`, directive)),
  };
}
