import type { OAuthConfig } from "next-auth/providers/oauth";
import type { Refusal } from "@/lib/present/sign-on-refusal";
import type { OidcConfig } from "@/lib/server/platform/sign-in-config";
import type { Refused } from "../identities";
import { PROVIDER_TIMEOUT_MS, type ProviderMetadata } from "./discovery";

export const PROVIDER_ID = "oidc";

/** What has to be registered at the provider. */
export const redirectUriAt = (baseUrl: string) => `${baseUrl}/api/auth/callback/${PROVIDER_ID}`;

const OAUTH_ERRORS = new Map<string | undefined, Refusal>([
  ["access_denied", "denied"],
  ["login_required", "denied"],
  ["consent_required", "denied"],
  ["interaction_required", "denied"],
  ["invalid_grant", "interrupted"],
  ["server_error", "provider_down"],
  ["temporarily_unavailable", "provider_down"],
]);

export const refusalOfCode = (code: string | undefined): Refusal => OAUTH_ERRORS.get(code) ?? "misconfigured";

/** Only the message of openid-client's error is kept, since its other fields hold tokens. */
export function refusedBy(error: unknown): Refused {
  const failure = error as Error & { error?: string; code?: string; response?: { statusCode?: number } };
  const isNetworkError = /^E(?!RR_)[A-Z_]+$/.test(failure.code ?? "") || failure.message.includes("timed out");
  const isDown = isNetworkError || (failure.response?.statusCode ?? 0) >= 500;
  return {
    refusal: isDown ? "provider_down" : refusalOfCode(failure.error),
    reason: failure.message || `${failure.code}`,
  };
}

/** The standard's defaults, unless the provider lacks them. */
function clientFor(metadata: ProviderMetadata): OAuthConfig<unknown>["client"] {
  const algorithms = metadata.id_token_signing_alg_values_supported.filter((name) => name !== "none");
  const methods = metadata.token_endpoint_auth_methods_supported;
  const onlyPost = methods.includes("client_secret_post") && !methods.includes("client_secret_basic");
  return {
    id_token_signed_response_alg: algorithms.includes("RS256") ? "RS256" : (algorithms[0] ?? "RS256"),
    token_endpoint_auth_method: onlyPost ? "client_secret_post" : "client_secret_basic",
  };
}

/** What the provider said, once its ID token has passed every check. */
export interface Vouched {
  claims: Record<string, unknown> & { iss: string; sub: string };
  userinfo(): Promise<Record<string, unknown>>;
}

/** next-auth reduces every failure to one code, so the outcome of the exchange goes to `report` as well. */
export function oidcProvider(
  { clientId, clientSecret, label }: OidcConfig,
  metadata: ProviderMetadata,
  baseUrl: string,
  report: (outcome: Vouched | Refused) => void,
): OAuthConfig<{ sub: string }> {
  // next-auth would build this from the Host header, which a proxy may have replaced.
  const redirectUri = redirectUriAt(baseUrl);
  const scope = metadata.scopes_supported?.includes("profile") === false ? "openid email" : "openid email profile";
  return {
    id: PROVIDER_ID,
    name: label,
    type: "oauth",
    issuer: metadata.issuer,
    clientId,
    clientSecret,
    client: clientFor(metadata),
    idToken: true,
    checks: ["pkce", "state", "nonce"],
    httpOptions: { timeout: PROVIDER_TIMEOUT_MS },
    jwks_endpoint: metadata.jwks_uri,
    authorization: { url: metadata.authorization_endpoint, params: { scope, redirect_uri: redirectUri } },
    userinfo: { url: metadata.userinfo_endpoint },
    token: {
      url: metadata.token_endpoint,
      async request({ client, params, checks }) {
        try {
          const tokens = await client.callback(redirectUri, params, { ...checks, response_type: "code" });
          report({
            claims: tokens.claims(),
            userinfo: async () => (metadata.userinfo_endpoint ? client.userinfo(tokens) : {}),
          });
          return { tokens };
        } catch (error) {
          // A second tab has replaced this sign-in's cookies.
          report({ ...refusedBy(error), ...(params.state !== checks.state && { refusal: "interrupted" }) });
          throw error;
        }
      },
    },
    profile: ({ sub }) => ({ id: sub }),
  };
}
