import { STATUS_CODES } from "node:http";

/** An error reply. `code` is stable; `detail` names the cause and the cure. */
export function problem(status: number, code: string, detail: string, extra: object = {}): Response {
  const headers = new Headers({ "content-type": "application/problem+json" });
  if (status === 401) headers.set("www-authenticate", "Bearer");
  if (status === 503 || status === 429) headers.set("retry-after", String(1 + Math.floor(Math.random() * 3)));
  const body = { type: "about:blank", title: STATUS_CODES[status], status, code, detail, ...extra };
  return new Response(JSON.stringify(body), { status, headers });
}

export const notFound = (what: string) =>
  problem(404, "not_found", `There is no such ${what}, or it belongs to another project. Check the id.`);

/** Bad input found below a handler. `route` answers with its problem. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
    options?: ErrorOptions,
  ) {
    super(detail, options);
  }
}

/** By name, since Next may load this module more than once. */
export const isRefusal = (error: unknown): error is Refusal => error instanceof Error && error.name === "Refusal";
