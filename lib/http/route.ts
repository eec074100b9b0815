import type { z } from "zod";
import { isOutage } from "@/db/errors";
import type { Agent, Person } from "@/lib/access/caller";
import { permit } from "@/lib/access/permit";
import { onBehalfOf } from "@/lib/live/revocation";
import { countResponse } from "@/lib/metrics/responses";
import type { Role } from "@/lib/protocol/access";
import { cleanText, explainIssues } from "@/lib/protocol/json";
import type { Operation } from "@/lib/protocol/operations/operation";
import { log } from "@/lib/server/log";
import { readJson } from "./body";
import { isRefusal, problem, Refusal } from "./problem";

type CallerFor<A> = A extends "agent" ? Agent : A extends Role ? Person : null;
type ParamNames<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamNames<Rest> : never;
type Parsed<Schema> = Schema extends z.ZodType ? z.infer<Schema> : undefined;

interface Call<O extends Operation> {
  request: Request;
  caller: CallerFor<O["access"][number]>;
  params: Record<ParamNames<O["path"]>, string>;
  query: Parsed<O["query"]>;
  body: Parsed<O["body"]>;
}

function readQuery(request: Request, schema: z.ZodType): unknown {
  const given = [...new URL(request.url).searchParams].filter(([, value]) => value !== "");
  const parsed = schema.safeParse(Object.fromEntries(given.map(([key, value]) => [key, cleanText(value)])), {
    reportInput: true,
  });
  if (!parsed.success) throw new Refusal(400, "invalid_query", explainIssues(parsed.error));
  return parsed.data;
}

/** The reply for whatever a handler threw. */
export function problemFor(error: unknown, route: string): Response {
  if (isRefusal(error)) return problem(error.status, error.code, error.message);
  if (isOutage(error)) {
    log.warn({ err: error, route }, "The database did not answer");
    return problem(503, "database_unavailable", "The database is away or busy. Send the same request again shortly.");
  }
  log.error({ err: error, route }, "A request failed");
  return problem(500, "internal_error", "Loopwatch failed to handle this request. The server's log has the cause.");
}

/** Builds a route's handler from its operation: permit, parse, call, and turn what is thrown into a problem. */
export function route<O extends Operation>(operation: O, handler: (call: Call<O>) => Promise<Response>) {
  const name = `${operation.method} ${operation.path}`;
  const answer = async (request: Request, context: { params: Promise<unknown> }): Promise<Response> => {
    try {
      const caller = await permit(request, operation.access);
      const query = operation.query && readQuery(request, operation.query);
      const body = operation.body && (await readJson(request, operation.body));
      const given = Object.entries((await context.params) ?? {});
      const params = Object.fromEntries(given.map(([key, value]) => [key, cleanText(String(value))]));
      return await onBehalfOf(caller, () => handler({ request, caller, params, query, body } as Call<O>));
    } catch (error) {
      return problemFor(error, name);
    }
  };
  return (...call: Parameters<typeof answer>) => countResponse(name, () => answer(...call));
}
