import { expect, test } from "vitest";
import { readSignInConfig } from "./sign-in-config";

const WHOLE = {
  LOOPWATCH_OIDC_ISSUER: "https://id.example/realms/a",
  LOOPWATCH_OIDC_CLIENT_ID: "id",
  LOOPWATCH_OIDC_CLIENT_SECRET: "secret",
};

test("with nothing set, or only blanks, there are passwords alone", () => {
  expect(readSignInConfig({ LOOPWATCH_OIDC_ISSUER: "", LOOPWATCH_PASSWORDS: "" })).toEqual({
    oidc: null,
    passwords: true,
  });
});

test("the discovery document's address will do for the issuer, whose host is the default label", () => {
  const LOOPWATCH_OIDC_ISSUER = "https://id.example/realms/a/.well-known/openid-configuration";
  expect(readSignInConfig({ ...WHOLE, LOOPWATCH_OIDC_ISSUER, LOOPWATCH_PASSWORDS: "off" })).toEqual({
    oidc: { issuer: "https://id.example/realms/a", clientId: "id", clientSecret: "secret", label: "id.example" },
    passwords: false,
  });
});

test.each([
  [{ ...WHOLE, LOOPWATCH_OIDC_CLIENT_SECRET: " " }, "Set LOOPWATCH_OIDC_CLIENT_SECRET, or unset"],
  [{ LOOPWATCH_OIDC_LABEL: "Okta" }, "Set LOOPWATCH_OIDC_ISSUER and"],
  [{ ...WHOLE, LOOPWATCH_OIDC_ISSUER: "id.example" }, "must be an https:// address"],
  [{ ...WHOLE, LOOPWATCH_OIDC_ISSUER: "http://127.0.0.1.example" }, "must be an https:// address"],
  [{ ...WHOLE, LOOPWATCH_PASSWORDS: "disabled" }, "must be on or off"],
  [{ LOOPWATCH_PASSWORDS: "off" }, "nobody could sign in"],
])("%j stops the start", (env, message) => {
  expect(() => readSignInConfig(env)).toThrow(message);
});
