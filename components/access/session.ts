import { forgetScreen } from "@/components/shell/last-known";
import { discardAllDrafts } from "@/components/ui/draft-store";
import { asRefusal, refusalSentence } from "@/lib/present/sign-on-refusal";

const UNREACHABLE = "Loopwatch cannot be reached. Check your connection and try again.";
const NO_COOKIES = "Signing in needs cookies. Allow them for this site and try again.";
const FAILED = "Signing in failed. Try again.";
export const BAD_CODE = "That code is mistyped, was used already or has expired.";
const SIGN_IN_ERRORS: Record<string, string> = {
  throttled: "Too many attempts. Wait a few minutes, then try again.",
  passwords_off: "Passwords are switched off here. Reload this page to sign in another way.",
  bad_link: "This link was used already or has expired. Run “loopwatch recover” on the server for a new one.",
  bad_email: "Enter an email address.",
  unknown_email: "Nobody here has that email address.",
  unavailable: "The database is not answering. Try again in a moment.",
};

/** next-auth's own client would follow its reply to a fixed host name, so the reply is only read. */
async function post(path: string, fields: Record<string, string>): Promise<URL> {
  const { csrfToken } = (await (await fetch("/api/auth/csrf")).json()) as { csrfToken: string };
  const body = new URLSearchParams({ ...fields, csrfToken, json: "true" });
  const reply = await fetch(`/api/auth/${path}`, { method: "POST", body });
  if (reply.status >= 500) return new URL("?error=unavailable", location.origin);
  return new URL(((await reply.json()) as { url: string }).url, location.origin);
}

/** Signs in and navigates to `next`. On failure it gives the error to show. */
async function enter(
  provider: string,
  fields: Record<string, string>,
  next: string,
  refused: string,
): Promise<string | null> {
  const result = (await post(`callback/${provider}`, fields).catch(() => null))?.searchParams;
  if (!result) return UNREACHABLE;
  if (result.has("csrf")) return NO_COOKIES;
  const error = result.get("error");
  if (error === "CredentialsSignin") return refused;
  if (error) return SIGN_IN_ERRORS[error] ?? FAILED;
  location.replace(next);
  return null;
}

export const signIn = (email: string, password: string, next: string) =>
  enter("credentials", { email, password }, next, "That email and password do not match.");

export const signInByLink = (link: string, next: string) =>
  enter("pairing", { link }, next, "This link was used already or has expired. Make a new one.");

export const signInByCode = (code: string, next: string) => enter("pairing", { code }, next, BAD_CODE);

export const signInBySetupLink = (link: string, email: string) =>
  enter("setup", { link, email }, "/", "Passwords have been switched on. Reload this page to choose one.");

/**
 * Leaves for the single sign-on provider, or gives the error to show. A form that redirected there would break the
 * content security policy's `form-action`.
 */
export async function goToProvider(
  provider: string,
  next: string,
  hints: Record<string, string>,
): Promise<string | null> {
  const url = await post(`signin/oidc?${new URLSearchParams(hints)}`, { callbackUrl: next }).catch(() => null);
  if (!url) return UNREACHABLE;
  if (url.searchParams.has("csrf")) return NO_COOKIES;
  if (url.searchParams.has("error")) {
    const refusal = asRefusal(url.searchParams.get("error"));
    return refusal ? refusalSentence(refusal, provider) : FAILED;
  }
  location.assign(url);
  return null;
}

export async function signOut(): Promise<string | null> {
  const result = (await post("signout", {}).catch(() => null))?.searchParams;
  if (!result || result.has("error") || result.has("csrf")) return UNREACHABLE;

  discardAllDrafts();
  await forgetScreen();
  location.replace("/sign-in");
  return null;
}
