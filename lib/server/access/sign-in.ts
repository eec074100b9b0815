import { eq } from "drizzle-orm";
import type { NextAuthOptions } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { isOutage } from "@/db/errors";
import { people } from "@/db/schema/access";
import { email as emailAddress } from "@/lib/protocol/access";
import type { Context } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { isHttps } from "@/lib/server/platform/origin";
import { cleanText } from "@/lib/values/json";
import { signInWithLink } from "./links";
import { redeemPairing } from "./pairing";
import { isPassword } from "./passwords";
import { browserOf, endSession, SESSION_COOKIE, sessionSecret, startSession } from "./sessions";
import { forgetAttempts, forgetCodeAttempt, mayAttempt, mayAttemptCode } from "./throttle";

/** The most that browsers allow. The session's row decides when it really ends. */
const COOKIE_SECONDS = 400 * 24 * 3600;

type Attempt = { id: string } | "throttled" | "passwords_off" | "bad_link" | "bad_email" | "unknown_email" | null;

/** The last hop is the one that our own proxy, or Next, wrote. */
const addressOf = (headers: Headers) => headers.get("x-forwarded-for")?.split(",").at(-1)?.trim() ?? "";

async function byPassword(
  ctx: Context,
  given: Record<"email" | "password", string> | undefined,
  headers: Headers,
): Promise<Attempt> {
  if (!ctx.config.passwords) return "passwords_off";
  const email = cleanText(String(given?.email ?? ""))
    .trim()
    .toLowerCase();
  const address = addressOf(headers);
  if (!(await mayAttempt(ctx, email, address))) return "throttled";
  const [person] = await ctx.db.select().from(people).where(eq(people.email, email));
  if (!(await isPassword(String(given?.password ?? ""), person?.passwordHash)) || !person) return null;
  await forgetAttempts(ctx, email, address);
  const browser = await browserOf(ctx, headers);
  return { id: await transact(ctx, "main", (tx) => startSession(tx, person.id, browser)) };
}

/** A link is too long to guess, so it is not throttled, and still works while someone guesses at codes. */
async function byPairing(
  ctx: Context,
  given: Record<"link" | "code", string> | undefined,
  headers: Headers,
): Promise<Attempt> {
  const browser = await browserOf(ctx, headers);
  if (given?.link) return redeemPairing(ctx, "link", String(given.link), browser);
  if (!(await mayAttemptCode(ctx, addressOf(headers)))) return "throttled";
  const session = await redeemPairing(ctx, "code", String(given?.code ?? ""), browser);
  if (session) await forgetCodeAttempt(ctx, addressOf(headers));
  return session;
}

async function bySetupLink(
  ctx: Context,
  given: Record<"link" | "email", string> | undefined,
  headers: Headers,
): Promise<Attempt> {
  if (ctx.config.passwords) return null;
  const email = emailAddress.safeParse(cleanText(String(given?.email ?? "")));
  if (!email.success) return "bad_email";
  return signInWithLink(ctx, String(given?.link ?? ""), email.data, await browserOf(ctx, headers));
}

/** next-auth shows a thrown message to the visitor, so a database error must not be thrown as it is. */
async function authorized(ctx: Context, attempt: Promise<Attempt>) {
  const result = await attempt.catch((error: unknown) => {
    ctx.log[isOutage(error) ? "warn" : "error"]({ err: error }, "A sign-in failed");
    return "unavailable" as const;
  });
  if (typeof result === "string") throw new Error(result);
  return result;
}

export const cookieOptions = (secure: boolean) => ({ httpOnly: true, sameSite: "lax", path: "/", secure }) as const;

/** What every way of signing in shares. */
export async function sessionOptions(ctx: Context, secure: boolean): Promise<Omit<NextAuthOptions, "providers">> {
  const options = cookieOptions(secure);
  return {
    secret: await sessionSecret(ctx),
    session: { strategy: "jwt", maxAge: COOKIE_SECONDS },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    cookies: {
      sessionToken: { name: SESSION_COOKIE, options },
      csrfToken: { name: "loopwatch.csrf", options },
      callbackUrl: { name: "loopwatch.callback", options },
    },
    events: { signOut: ({ token }) => (token?.sub ? endSession(ctx, token.sub) : undefined) },
    logger: { error: (code) => ctx.log.warn({ code }, "next-auth refused a request"), warn: () => {}, debug: () => {} },
  };
}

/**
 * Made for each request, since one server may be reached over HTTP at home and HTTPS from outside. A failed sign-in
 * gives the error `CredentialsSignin`, `unavailable`, or one of those in `Attempt`.
 */
export async function authOptions(ctx: Context, headers: Headers): Promise<NextAuthOptions> {
  const { publicUrl } = ctx.config;
  // A proxy may not say that it took the request over HTTPS.
  const secure = isHttps(headers) || (publicUrl?.startsWith("https:") === true && headers.get("origin") === publicUrl);
  return {
    ...(await sessionOptions(ctx, secure)),
    providers: [
      Credentials({
        credentials: { email: { label: "Email", type: "email" }, password: { label: "Password", type: "password" } },
        authorize: (given) => authorized(ctx, byPassword(ctx, given, headers)),
      }),
      Credentials({
        id: "pairing",
        credentials: { link: { label: "Link" }, code: { label: "Code" } },
        authorize: (given) => authorized(ctx, byPairing(ctx, given, headers)),
      }),
      Credentials({
        id: "setup",
        credentials: { link: { label: "Link" }, email: { label: "Email", type: "email" } },
        authorize: (given) => authorized(ctx, bySetupLink(ctx, given, headers)),
      }),
    ],
  };
}
