import { hasRole } from "@/lib/protocol/access";
import type { Access, Operation } from "@/lib/protocol/operations/operation";
import type { Agent, Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { hasRoleAnywhere } from "@/lib/server/context/project-roles";
import type { Incoming, IncomingHeaders } from "@/lib/server/platform/incoming";
import { isSameOrigin } from "@/lib/server/platform/origin";
import { HttpError } from "@/lib/server/platform/problem";
import type { Caller } from "../context/caller";
import { isWithinProjects } from "./permit-in-project";
import { personByCookie } from "./sessions";
import { callerByToken, rememberedAgent, unknownToken } from "./token-callers";

type Guarded = Pick<Operation, "access" | "path">;

const bearerOf = (headers: IncomingHeaders) => /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1]?.trim();

/** Who is calling, by token or else by cookie. Basic credentials belong to a proxy in front, and are ignored. */
export function identify(ctx: Context, headers: IncomingHeaders): Promise<Agent | Person | null> {
  const token = bearerOf(headers);
  return token ? callerByToken(ctx, token) : personByCookie(ctx, headers);
}

const roleAmong = (access: readonly Access[]) => access.find((needed) => needed !== "agent" && needed !== "anyone");

function whyNot(caller: Agent | Person, { access, path }: Guarded): string | null {
  const role = roleAmong(access);
  if (caller.kind === "agent") {
    return access.includes("agent") ? null : "An agent token cannot do this. It takes a person's own token or sign-in.";
  }
  if (!role) return "This takes a project's agent token, not a person's token or sign-in.";
  const may = isWithinProjects(path) ? hasRoleAnywhere(caller, role) : hasRole(caller.role, role);
  return may ? null : `This takes the role ${role}, and yours is ${caller.role}. Ask an owner.`;
}

/** The caller, if they may make this request. On a route that is open to anyone they stay anonymous. */
export async function permit(ctx: Context, request: Incoming, operation: Guarded): Promise<Caller> {
  if (operation.access.includes("anyone")) return ctx.caller;
  const caller = await identify(ctx, request.headers);
  if (!caller) {
    if (request.headers.has("authorization")) throw unknownToken();
    throw new HttpError(401, "unauthorized", "Sign in, or send a token as `Authorization: Bearer TOKEN`.");
  }
  const why = whyNot(caller, operation);
  if (why) throw new HttpError(403, "forbidden", why);
  const byCookie = caller.kind === "person" && caller.via.kind === "session";
  if (byCookie && request.method !== "GET" && request.method !== "HEAD" && !isSameOrigin(ctx.config, request.headers)) {
    throw new HttpError(403, "cross_origin", "A signed-in browser may only write from Loopwatch's own pages.");
  }
  return caller.kind === "person" ? { ...caller, actingAs: roleAmong(operation.access) } : caller;
}

/** The same with no statement, for an agent that is remembered. The handler must confirm it before it commits anything. */
export async function permitFromMemory(ctx: Context, request: Incoming, operation: Guarded): Promise<Caller> {
  const token = bearerOf(request.headers);
  const agent = token && rememberedAgent(ctx, token);
  return agent && !whyNot(agent, operation) ? agent : permit(ctx, request, operation);
}
