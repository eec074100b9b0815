import { z } from "zod";
import { isProtectedUrl } from "@/lib/server/platform/sign-in-config";
import { explainIssues, PLAIN_ISSUES } from "@/lib/values/validation-error";
import type { Refused } from "../identities";

export const PROVIDER_TIMEOUT_MS = 10_000;

const endpoint = z
  .string()
  .refine((url) => URL.canParse(url) && isProtectedUrl(new URL(url)), "must be an https:// address");

const metadata = z.object({
  issuer: z.string(),
  authorization_endpoint: endpoint,
  token_endpoint: endpoint,
  jwks_uri: endpoint,
  userinfo_endpoint: endpoint.optional(),
  scopes_supported: z.array(z.string()).optional(),
  id_token_signing_alg_values_supported: z.array(z.string()).default([]),
  token_endpoint_auth_methods_supported: z.array(z.string()).default([]),
});
export type ProviderMetadata = z.infer<typeof metadata>;

const withoutSlash = (url: string) => url.replace(/\/$/, "");

/**
 * Read at each step of a sign-in, so that the server starts while the provider is down. next-auth's own discovery does
 * not check the issuer, and takes every provider to sign with RS256.
 */
export async function discover(issuer: string): Promise<ProviderMetadata | Refused> {
  const url = `${withoutSlash(issuer)}/.well-known/openid-configuration`;
  const misconfigured = (reason: string): Refused => ({ refusal: "misconfigured", reason: `${url} ${reason}` });
  const reply = await fetch(url, { signal: AbortSignal.timeout(PROVIDER_TIMEOUT_MS), redirect: "manual" }).catch(
    (error: Error) => (error.cause instanceof Error ? error.cause : error),
  );
  if (reply instanceof Error) return { refusal: "provider_down", reason: `${url}: ${reply.message || reply.name}` };
  const body: unknown = await reply.json().catch(() => null);
  if (reply.status >= 500 || reply.status === 429)
    return { refusal: "provider_down", reason: `${url} answered ${reply.status}.` };
  if (!reply.ok) return misconfigured(`answered ${reply.status}. Check LOOPWATCH_OIDC_ISSUER.`);
  const parsed = metadata.safeParse(body, PLAIN_ISSUES);
  if (!parsed.success) return misconfigured(`is not a usable discovery document. ${explainIssues(parsed.error)}`);
  if (withoutSlash(parsed.data.issuer) !== withoutSlash(issuer))
    return misconfigured(`names the issuer ${parsed.data.issuer}, which LOOPWATCH_OIDC_ISSUER must match.`);
  return parsed.data;
}
