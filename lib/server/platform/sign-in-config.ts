export interface OidcConfig {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** What people call the provider, as in "Sign in with Okta". */
  label: string;
}

export const SIGN_IN_VARIABLE = /^LOOPWATCH_(OIDC_|PASSWORDS$)/;

const REQUIRED = ["LOOPWATCH_OIDC_ISSUER", "LOOPWATCH_OIDC_CLIENT_ID", "LOOPWATCH_OIDC_CLIENT_SECRET"];
const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/;

type Read = (name: string) => string;

/** Over plain HTTP, anyone on the way could swap the keys that ID tokens are checked with. */
export const isProtectedUrl = ({ protocol, hostname }: URL) =>
  protocol === "https:" || (protocol === "http:" && LOOPBACK.test(hostname));

function readOidc(read: Read): OidcConfig | null {
  const label = read("LOOPWATCH_OIDC_LABEL");
  const missing = REQUIRED.filter((name) => !read(name));
  if (missing.length === REQUIRED.length && !label) return null;
  if (missing.length > 0) {
    throw new Error(
      `Single sign-on is only partly set up. Set ${missing.join(" and ")}, or unset every LOOPWATCH_OIDC_ variable.`,
    );
  }
  const [address = "", clientId = "", clientSecret = ""] = REQUIRED.map(read);
  // Many providers show the address of their discovery document more prominently than the issuer.
  const issuer = address.replace(/\/\.well-known\/openid-configuration$/, "");
  const url = URL.canParse(issuer) ? new URL(issuer) : null;
  if (!url || !isProtectedUrl(url) || url.search || url.hash || url.username || url.password) {
    throw new Error(
      "LOOPWATCH_OIDC_ISSUER must be an https:// address with no query or password, such as https://accounts.google.com. Plain http:// is for localhost only.",
    );
  }
  return { issuer, clientId, clientSecret, label: label || url.hostname };
}

function readPasswords(read: Read): boolean {
  const value = read("LOOPWATCH_PASSWORDS");
  if (/^(on|1|true|)$/i.test(value)) return true;
  if (/^(off|0|false)$/i.test(value)) return false;
  throw new Error(`LOOPWATCH_PASSWORDS must be on or off, not "${value}".`);
}

/** The ways to sign in. Throws where a mistake would leave people locked out, or passwords on unawares. */
export function readSignInConfig(env: Record<string, string | undefined>) {
  const read: Read = (name) => env[name]?.trim() ?? "";
  const [oidc, passwords] = [readOidc(read), readPasswords(read)];
  if (!oidc && !passwords) {
    throw new Error(
      `With LOOPWATCH_PASSWORDS off, nobody could sign in. Set up single sign-on: ${REQUIRED.join(", ")}.`,
    );
  }
  return { oidc, passwords };
}
