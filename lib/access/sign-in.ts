import { eq } from "drizzle-orm";
import type { NextAuthOptions } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { db } from "@/db/database";
import { isOutage } from "@/db/errors";
import { people } from "@/db/schema/access";
import { isHttps } from "@/lib/http/origin";
import { cleanText } from "@/lib/protocol/json";
import { log } from "@/lib/server/log";
import { redeemPairing } from "./pairing";
import { isPassword } from "./passwords";
import { endSession, SESSION_COOKIE, sessionSecret, startSession } from "./sessions";
import { forgetAttempts, forgetCodeAttempt, mayAttempt, mayAttemptCode } from "./throttle";

/** The most that browsers allow. The session's row decides when it really ends. */
const COOKIE_SECONDS = 400 * 24 * 3600;

type Attempt = { id: string } | "throttled" | null;

/** The last hop is the one that our own proxy, or Next, wrote. */
const addressOf = (headers: Headers) => headers.get("x-forwarded-for")?.split(",").at(-1)?.trim() ?? "";

async function byPassword(given: Record<"email" | "password", string> | undefined, headers: Headers): Promise<Attempt> {
  const email = cleanText(String(given?.email ?? ""))
    .trim()
    .toLowerCase();
  const address = addressOf(headers);
  if (!(await mayAttempt(email, address))) return "throttled";
  const [person] = await db().select().from(people).where(eq(people.email, email));
  if (!(await isPassword(String(given?.password ?? ""), person?.passwordHash)) || !person) return null;
  await forgetAttempts(email, address);
  return { id: await startSession(db(), person.id, headers.get("user-agent") ?? "") };
}

/** A link is too long to guess, so it is not throttled, and still works while someone guesses at codes. */
async function byPairing(given: Record<"link" | "code", string> | undefined, headers: Headers): Promise<Attempt> {
  const userAgent = headers.get("user-agent") ?? "";
  if (given?.link) return redeemPairing("link", String(given.link), userAgent);
  if (!(await mayAttemptCode(addressOf(headers)))) return "throttled";
  const session = await redeemPairing("code", String(given?.code ?? ""), userAgent);
  if (session) await forgetCodeAttempt(addressOf(headers));
  return session;
}

/** next-auth shows a thrown message to the visitor, so a database error must not be thrown as it is. */
async function authorized(attempt: Promise<Attempt>) {
  const result = await attempt.catch((error: unknown) => {
    log[isOutage(error) ? "warn" : "error"]({ err: error }, "A sign-in failed");
    return "unavailable" as const;
  });
  if (typeof result === "string") throw new Error(result);
  return result;
}

/**
 * Made for each request, since one server may be reached over HTTP at home and HTTPS from outside. A failed sign-in
 * gives the error `CredentialsSignin`, `throttled` or `unavailable`.
 */
export async function authOptions(headers: Headers): Promise<NextAuthOptions> {
  const options = { httpOnly: true, sameSite: "lax", path: "/", secure: isHttps(headers) } as const;
  return {
    secret: await sessionSecret(),
    session: { strategy: "jwt", maxAge: COOKIE_SECONDS },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    cookies: {
      sessionToken: { name: SESSION_COOKIE, options },
      csrfToken: { name: "loopwatch.csrf", options },
      callbackUrl: { name: "loopwatch.callback", options },
    },
    providers: [
      Credentials({
        credentials: { email: { label: "Email", type: "email" }, password: { label: "Password", type: "password" } },
        authorize: (given) => authorized(byPassword(given, headers)),
      }),
      Credentials({
        id: "pairing",
        credentials: { link: { label: "Link" }, code: { label: "Code" } },
        authorize: (given) => authorized(byPairing(given, headers)),
      }),
    ],
    events: { signOut: ({ token }) => (token?.sub ? endSession(token.sub) : undefined) },
    logger: { error: (code) => log.warn({ code }, "next-auth refused a request"), warn: () => {}, debug: () => {} },
  };
}
