import { STATUS_CODES } from "node:http";
import type { z } from "zod";
import type { FieldError } from "@/lib/values/field-error";
import { explainIssues, fieldErrors } from "@/lib/values/validation-error";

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
export class HttpError extends Error {
  override readonly name = "HttpError";
  readonly errors?: FieldError[];
  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
    options?: ErrorOptions & { errors?: FieldError[] },
  ) {
    super(detail, options);
    this.errors = options?.errors;
  }
}

/** Input that its schema refused. Parse with `PLAIN_ISSUES`. */
export const invalidInput = (status: number, code: string, error: z.ZodError) =>
  new HttpError(status, code, explainIssues(error), { errors: fieldErrors(error) });

/** A refusal that one field is the cause of, such as a name that is taken. A form shows it beside that field. */
export const refusedField = (status: number, code: string, error: FieldError) =>
  new HttpError(status, code, error.message, { errors: [error] });

/** By name, since Next may load this module more than once. */
export const isHttpError = (error: unknown): error is HttpError => error instanceof Error && error.name === "HttpError";
