import { baseUrlOf, isSameOrigin } from "@/lib/http/origin";
import { Refusal } from "@/lib/http/problem";
import { hasRole } from "@/lib/protocol/access";
import type { Access } from "@/lib/protocol/operations/operation";
import type { Caller } from "./caller";
import { personByCookie } from "./sessions";
import { callerByToken } from "./tokens";

/** Who is calling, by token or else by cookie. Basic credentials belong to a proxy in front, and are ignored. */
export function identify(headers: Headers): Promise<Caller | null> {
  const token = /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1];
  return token ? callerByToken(token.trim(), baseUrlOf(headers)) : personByCookie(headers, baseUrlOf(headers));
}

function whyNot(caller: Caller, access: readonly Access[]): string | null {
  const role = access.find((needed) => needed !== "agent" && needed !== "anyone");
  if (caller.kind === "agent") {
    return access.includes("agent") ? null : "An agent token cannot do this. It takes a person's own token or sign-in.";
  }
  if (!role) return "This takes a project's agent token, not a person's token or sign-in.";
  return hasRole(caller.role, role) ? null : `This takes the role ${role}, and yours is ${caller.role}. Ask an owner.`;
}

/** The caller, if they may make this request. Null on a route that is open to anyone. */
export async function permit(request: Request, access: readonly Access[]): Promise<Caller | null> {
  if (access.includes("anyone")) return null;
  const caller = await identify(request.headers);
  if (!caller) {
    const detail = request.headers.has("authorization")
      ? "This token is unknown or was revoked. Send a current one as `Authorization: Bearer TOKEN`."
      : "Sign in, or send a token as `Authorization: Bearer TOKEN`.";
    throw new Refusal(401, "unauthorized", detail);
  }
  const why = whyNot(caller, access);
  if (why) throw new Refusal(403, "forbidden", why);
  const byCookie = caller.kind === "person" && caller.via.kind === "session";
  if (byCookie && request.method !== "GET" && request.method !== "HEAD" && !isSameOrigin(request.headers)) {
    throw new Refusal(403, "cross_origin", "A signed-in browser may only write from Loopwatch's own pages.");
  }
  return caller;
}
