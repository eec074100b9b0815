import { forgetScreen } from "@/components/shell/last-known";

const UNREACHABLE = "Loopwatch cannot be reached. Check your connection and try again.";
const SIGN_IN_ERRORS: Record<string, string> = {
  throttled: "Too many attempts. Wait a few minutes, then try again.",
  unavailable: "The database is not answering. Try again in a moment.",
};

/** next-auth's own client would follow its reply to a fixed host name, so only the reply's query is read. */
async function post(path: string, fields: Record<string, string>): Promise<URLSearchParams> {
  const { csrfToken } = (await (await fetch("/api/auth/csrf")).json()) as { csrfToken: string };
  const body = new URLSearchParams({ ...fields, csrfToken, json: "true" });
  const reply = await fetch(`/api/auth/${path}`, { method: "POST", body });
  if (reply.status >= 500) return new URLSearchParams({ error: "unavailable" });
  return new URL(((await reply.json()) as { url: string }).url, location.origin).searchParams;
}

/** Goes on to `next`, or says why not. */
async function enter(
  provider: string,
  fields: Record<string, string>,
  next: string,
  refused: string,
): Promise<string | null> {
  const result = await post(`callback/${provider}`, fields).catch(() => null);
  if (!result) return UNREACHABLE;
  if (result.has("csrf")) return "Signing in needs cookies. Allow them for this site and try again.";
  const error = result.get("error");
  if (error === "CredentialsSignin") return refused;
  if (error) return SIGN_IN_ERRORS[error] ?? "Signing in failed. Try again.";
  location.replace(next);
  return null;
}

export const signIn = (email: string, password: string, next: string) =>
  enter("credentials", { email, password }, next, "That email and password do not match.");

export const signInByLink = (link: string, next: string) =>
  enter("pairing", { link }, next, "This link was used already or has expired. Make a new one.");

export const signInByCode = (code: string, next: string) =>
  enter("pairing", { code }, next, "That code is mistyped, was used already or has expired.");

export async function signOut(): Promise<string | null> {
  const result = await post("signout", {}).catch(() => null);
  if (!result || result.has("error") || result.has("csrf")) return UNREACHABLE;
  sessionStorage.clear();
  await forgetScreen();
  location.replace("/sign-in");
  return null;
}
