import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const CLIENT = { client_id: "loopwatch", client_secret: "a secret for the tests only" };

// The provider's own development page loads a font from the internet.
const LOGIN_PAGE = `<!doctype html><title>Acme ID</title><link rel="icon" href="data:,"><form method="post">
  <label>Account <input name="account"></label><button>Continue</button></form>`;

interface Options {
  /** By default the address is only in userinfo, as the standard has it. */
  emailInIdToken?: boolean;
  algorithm?: "RS256" | "ES256";
  clientAuth?: "client_secret_basic" | "client_secret_post";
}

/** A real OpenID provider on loopback. It answers once `register` has given it the address of Loopwatch. */
export async function startProvider({
  emailInIdToken,
  algorithm = "RS256",
  clientAuth = "client_secret_basic",
}: Options = {}) {
  const listener = http.createServer();
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  /** Each account's claims, by subject. */
  const accounts = new Map<string, object>();
  /** Paths that answer 503. */
  const failing = new Set<string>();

  function register(baseUrl: string) {
    const { privateKey } =
      algorithm === "RS256"
        ? generateKeyPairSync("rsa", { modulusLength: 2048 })
        : generateKeyPairSync("ec", { namedCurve: "P-256" });
    const provider = new Provider(issuer, {
      clients: [
        {
          ...CLIENT,
          redirect_uris: [`${baseUrl}/api/auth/callback/oidc`],
          id_token_signed_response_alg: algorithm,
          token_endpoint_auth_method: clientAuth,
        },
      ],
      clientAuthMethods: [clientAuth],
      jwks: { keys: [privateKey.export({ format: "jwk" })] },
      cookies: { keys: ["a key for the tests only"] },
      pkce: { required: () => true },
      claims: { email: ["email", "email_verified"], profile: ["name"] },
      conformIdTokenClaims: !emailInIdToken,
      features: { devInteractions: { enabled: false }, userinfo: { enabled: !emailInIdToken } },
      ttl: { AccessToken: 3600, AuthorizationCode: 600, Grant: 3600, IdToken: 3600, Interaction: 3600, Session: 3600 },
      findAccount: (_: unknown, sub: string) => ({ accountId: sub, claims: () => ({ sub, ...accounts.get(sub) }) }),
    });
    const answer = provider.callback();
    listener.on("request", async (request, response) => {
      if (failing.has(request.url ?? "")) return response.writeHead(503).end();
      if (!request.url?.startsWith("/interaction/")) return answer(request, response);
      if (request.method === "GET") return response.writeHead(200, { "content-type": "text/html" }).end(LOGIN_PAGE);
      const accountId = new URLSearchParams(await text(request)).get("account") ?? "";
      if (!accounts.has(accountId)) return provider.interactionFinished(request, response, { error: "access_denied" });
      const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
      grant.addOIDCScope("openid email profile");
      await provider.interactionFinished(request, response, {
        login: { accountId },
        consent: { grantId: await grant.save() },
      });
    });
  }

  const env = {
    LOOPWATCH_OIDC_ISSUER: issuer,
    LOOPWATCH_OIDC_CLIENT_ID: CLIENT.client_id,
    LOOPWATCH_OIDC_CLIENT_SECRET: CLIENT.client_secret,
    LOOPWATCH_OIDC_LABEL: "Acme ID",
  };
  return { issuer, env, accounts, failing, register, stop: () => listener.close().closeAllConnections() };
}

/** The steps of a single sign-on, as one browser takes them. `url` is where Loopwatch listens, whatever its public address. */
export function signOnSteps(url: string) {
  const jar = new Map<string, string>();
  async function visit(address: string | URL, fields?: Record<string, string>) {
    const reply = await fetch(address, {
      method: fields ? "POST" : "GET",
      body: fields && new URLSearchParams(fields),
      headers: { cookie: [...jar.values()].join("; ") },
      redirect: "manual",
    });
    for (const [pair = ""] of reply.headers.getSetCookie().map((cookie) => cookie.split(";")))
      jar.set(pair.split("=")[0] ?? "", pair);
    return reply;
  }
  const follow = async (from: URL, fields?: Record<string, string>) =>
    new URL((await visit(from, fields)).headers.get("location") ?? "", from);
  return {
    /** Gives the address that the button goes to. */
    async press(next = "/") {
      const { csrfToken } = await (await visit(`${url}/api/auth/csrf`)).json();
      const reply = await visit(`${url}/api/auth/signin/oidc`, { csrfToken, callbackUrl: next, json: "true" });
      return new URL((await reply.json()).url, url);
    },
    /** Gives the address that the provider sends the browser back to. */
    logIn: async (at: URL, account: string) => follow(await follow(await follow(at), { account })),
    async comeBack({ pathname, search }: URL) {
      const reply = await visit(url + pathname + search);
      const location = reply.headers.get("location") ?? "";
      const error = new URL(location, url).searchParams.get("error");
      return { reply, location, error, cookie: jar.get("loopwatch.session") ?? "" };
    },
  };
}

/** Signs on in a new browser. `cookie` is empty when that failed, and `error` says why. */
export async function signOn(url: string, account: string, next?: string) {
  const { press, logIn, comeBack } = signOnSteps(url);
  return comeBack(await logIn(await press(next), account));
}
