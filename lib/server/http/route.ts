import type { z } from "zod";
import { isForeignKeyViolation, isOutage } from "@/db/errors";
import type { Role } from "@/lib/protocol/access";
import type { Operation } from "@/lib/protocol/operations/operation";
import { permit } from "@/lib/server/access/permit";
import { permitInProject } from "@/lib/server/access/permit-in-project";
import { confirmAgent } from "@/lib/server/access/token-callers";
import type { Agent, Anonymous, Person } from "@/lib/server/context/caller";
import type { Context, ServerContext } from "@/lib/server/context/context";
import { serverContext } from "@/lib/server/context/current";
import { countResponse } from "@/lib/server/metrics/responses";
import type { Incoming } from "@/lib/server/platform/incoming";
import { cleanText } from "@/lib/values/json";
import { PLAIN_ISSUES } from "@/lib/values/validation-error";
import { readJson } from "../platform/body";
import { invalidInput, isHttpError, problem } from "../platform/problem";
import { anonymousContext } from "./anonymous-context";
import { keyedWriteOf, writeOnce } from "./keyed-writes";
import { type Reply, toResponse } from "./reply";

type CallerFor<A> = A extends "agent" ? Agent : A extends Role ? Person : Anonymous;
type ParamNames<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamNames<Rest> : never;
type Parsed<Schema> = Schema extends z.ZodType ? z.infer<Schema> : undefined;

/** The second argument that Next gives a route. */
type Segment = { params: Promise<unknown> };

/** A route's handler, apart from Next. */
export type Answer<R = Incoming> = (server: ServerContext, request: R, segment?: Segment) => Promise<Reply>;

interface Call<O extends Operation, R> {
  request: R;
  ctx: Context<CallerFor<O["access"][number]>>;
  params: Record<ParamNames<O["path"]>, string>;
  query: Parsed<O["query"]>;
  body: Parsed<O["body"]>;
  /** The same for each repeat of a write that has an `Idempotency-Key`. */
  writeId: string | undefined;
}

function readQuery(request: Incoming, schema: z.ZodType): unknown {
  const given = [...new URL(request.url).searchParams].filter(([, value]) => value !== "");
  const parsed = schema.safeParse(
    Object.fromEntries(given.map(([key, value]) => [key, cleanText(value)])),
    PLAIN_ISSUES,
  );
  if (!parsed.success) throw invalidInput(400, "invalid_query", parsed.error);
  return parsed.data;
}

/** The reply for whatever a handler threw. */
export function problemFor({ log }: Context, error: unknown, route: string): Response {
  if (isHttpError(error)) return problem(error.status, error.code, error.message, { errors: error.errors });
  if (isForeignKeyViolation(error)) return problem(404, "not_found", "What this is about has just been deleted.");
  if (isOutage(error)) {
    log.warn({ err: error, route }, "The database did not answer");
    return problem(503, "database_unavailable", "The database is away or busy. Try again shortly.");
  }
  log.error({ err: error, route }, "A request failed");
  return problem(500, "internal_error", "Loopwatch failed to handle this request. The server's log has the cause.");
}

/** A remembered token that has ended gets its 401 in place of any other reply. */
async function onceConfirmed(ctx: Context, handle: () => Promise<Reply>): Promise<Reply> {
  try {
    const reply = await handle();
    await confirmAgent(ctx);
    return reply;
  } catch (error) {
    if (!isOutage(error)) await confirmAgent(ctx);
    throw error;
  }
}

/** The function that Next calls. It carries `answer` for `direct.ts`. */
export function forNext<R extends Incoming>(answer: Answer<R>) {
  const handler = async (request: R & Request, segment: Segment) =>
    toResponse(await answer(serverContext(), request, segment));
  return Object.assign(handler, { answer });
}

/** Builds a route's handler from its operation: permit, parse, call, and turn what is thrown into a problem. */
export function route<O extends Operation, R extends Incoming = Incoming>(
  operation: O,
  handler: (call: Call<O, R>) => Promise<Reply>,
  permitCaller = permit,
) {
  const name = `${operation.method} ${operation.path}`;
  const answer = async (anonymous: Context<Anonymous>, request: R, segment?: Segment): Promise<Reply> => {
    try {
      const ctx = { ...anonymous, caller: await permitCaller(anonymous, request, operation) };
      const query = operation.query && readQuery(request, operation.query);
      const body = operation.body && (await readJson(request, operation.body));
      const given = Object.entries((await segment?.params) ?? {});
      const params = Object.fromEntries(given.map(([key, value]) => [key, cleanText(String(value))]));
      await permitInProject(ctx, operation.path, params.id, body);
      const write = keyedWriteOf(ctx, request, operation, body);
      const call = { request, ctx, params, query, body, writeId: write?.id } as Call<O, R>;
      const handle = () => onceConfirmed(ctx, () => handler(call));
      return await (write ? writeOnce(ctx, write, () => handle().then(toResponse)) : handle());
    } catch (error) {
      return problemFor(anonymous, error, name);
    }
  };
  return forNext<R>((server, request, segment) => {
    const ctx = anonymousContext(request.headers, server);
    return countResponse(ctx, name, () => answer(ctx, request, segment));
  });
}
