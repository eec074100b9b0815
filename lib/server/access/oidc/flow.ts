import type { NextRequest } from "next/server";
import type { NextAuthOptions } from "next-auth";
import { isOutage } from "@/db/errors";
import { localPath } from "@/lib/present/local-path";
import type { Context } from "@/lib/server/context/context";
import type { OidcConfig } from "@/lib/server/platform/sign-in-config";
import { admit, personWith, type Refused } from "../identities";
import { browserOf } from "../sessions";
import { cookieOptions, sessionOptions } from "../sign-in";
import { verifiedProfile } from "./claims";
import { discover } from "./discovery";
import { oidcProvider, refusalOfCode, refusedBy, type Vouched } from "./provider";

const STATE_COOKIE = "loopwatch.oidc.state";
const NEXT_COOKIE = "loopwatch.oidc.next";

/** Has next-auth answer the request, with these options. */
type RunNextAuth = (options: NextAuthOptions) => Promise<Response>;

const redirect = ({ url }: { url: string }) => localPath(url);

async function flowOptions(ctx: Context): Promise<Omit<NextAuthOptions, "providers">> {
  // By the public address, since the provider sends the browser there and a proxy may not say that it is HTTPS.
  const secure = ctx.caller.baseUrl.startsWith("https:");
  const shared = await sessionOptions(ctx, secure);
  const options = cookieOptions(secure);
  const cookies = {
    ...shared.cookies,
    callbackUrl: { name: NEXT_COOKIE, options },
    state: { name: STATE_COOKIE, options },
    nonce: { name: "loopwatch.oidc.nonce", options },
    pkceCodeVerifier: { name: "loopwatch.oidc.pkce", options },
  };
  return { ...shared, cookies, callbacks: { redirect } };
}

/** Logs the reason, and gives the address of the sign-in page that explains the refusal. */
function refuse(ctx: Context, { refusal, reason }: Refused, next = "/"): string {
  ctx.log.warn({ refusal }, `Single sign-on failed: ${reason}`);
  return `/sign-in?${new URLSearchParams({ error: refusal, ...(next !== "/" && { next }) })}`;
}

/** Answers the sign-in button with the address to go to. */
export async function startSignOn(ctx: Context, oidc: OidcConfig, run: RunNextAuth): Promise<Response> {
  const metadata = await discover(oidc.issuer);
  if ("refusal" in metadata) return Response.json({ url: refuse(ctx, metadata) });
  return run({ ...(await flowOptions(ctx)), providers: [oidcProvider(oidc, metadata, ctx.caller.baseUrl, () => {})] });
}

async function signInVouched(ctx: Context, { claims, userinfo }: Vouched, headers: Headers) {
  const identity = { issuer: claims.iss, subject: String(claims.sub) };
  let profile = verifiedProfile(claims);
  if (!profile && !(await personWith(ctx, identity))) {
    try {
      profile = verifiedProfile(await userinfo());
    } catch (error) {
      return refusedBy(error);
    }
  }
  return admit(ctx, identity, profile, await browserOf(ctx, headers));
}

function databaseFailed(ctx: Context, error: unknown): Refused {
  ctx.log[isOutage(error) ? "warn" : "error"]({ err: error }, "A sign-in failed");
  return { refusal: "unavailable", reason: "The database failed." };
}

async function exchange(ctx: Context, oidc: OidcConfig, request: NextRequest, run: RunNextAuth) {
  const interrupted: Refused = { refusal: "interrupted", reason: "The sign-in's cookies are missing or have expired." };
  if (!request.cookies.has(STATE_COOKIE)) return interrupted;
  const query = request.nextUrl.searchParams;
  const code = query.get("error");
  if (code) {
    const reason = `The provider answered ${JSON.stringify([code, query.get("error_description")]).slice(0, 500)}`;
    return { refusal: refusalOfCode(code), reason };
  }
  const metadata = await discover(oidc.issuer);
  if ("refusal" in metadata) return metadata;

  // Moved on by each of next-auth's calls back. It makes none if a cookie fails its check.
  let outcome = interrupted as Refused | Vouched | { sessionId: string };
  const provider = oidcProvider(oidc, metadata, ctx.caller.baseUrl, (reported) => {
    outcome = reported;
  });
  const response = await run({
    ...(await flowOptions(ctx)),
    providers: [provider],
    callbacks: {
      redirect,
      async signIn() {
        if (!("claims" in outcome)) return false;
        outcome = await signInVouched(ctx, outcome, request.headers).catch((error) => databaseFailed(ctx, error));
        return "sessionId" in outcome;
      },
      // As after a password, the cookie names a session's row and holds nothing else.
      jwt: () => ("sessionId" in outcome ? { sub: outcome.sessionId } : {}),
    },
  });
  if ("claims" in outcome) return { refusal: "misconfigured", reason: "The ID token has an empty subject." } as const;
  return "refusal" in outcome ? outcome : response;
}

/** Answers the browser's return from the provider: on to the page that it wanted, or back to the sign-in page. */
export async function finishSignOn(ctx: Context, oidc: OidcConfig, request: NextRequest, run: RunNextAuth) {
  const result = await exchange(ctx, oidc, request, run).catch((error) => databaseFailed(ctx, error));
  if (!("refusal" in result)) return result;
  const location = refuse(ctx, result, localPath(request.cookies.get(NEXT_COOKIE)?.value));
  return new Response(null, { status: 302, headers: { location } });
}
