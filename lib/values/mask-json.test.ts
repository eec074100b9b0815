import { expect, test } from "vitest";
import { MASK } from "../text/secrets";
import { maskJson } from "./mask-json";

test.each([
  (secret) => ({ db: { password: secret, host: "db1" } }),
  (secret) => ({
    env: [
      { value: secret, name: "DB_PASS" },
      { name: "REGION", value: "eu-west-1" },
    ],
  }),
  (secret) => ({ kind: "Secret", metadata: { name: "shop1" }, data: { url: secret } }),
  (secret) => ({ command: ["deploy", "two words", "--password", secret, ""] }),
  (secret) => ({ headers: { Authorization: `Bearer ${secret}`, Cookie: `sid=${secret}` }, at: new Date(0) }),
  (secret) => ({
    headers: [
      ["x-api-key", secret],
      ["accept", "text/html"],
    ],
    columns: [["password", "email"]],
  }),
  (secret) => ({ env: { API_KEY: { value: secret }, REGION: { value: "eu-west-1" } } }),
  (secret) => [
    { ParameterKey: "DBPassword", ParameterValue: secret },
    { ParameterKey: "Size", ParameterValue: "t3" },
  ],
])("structure %# names its secret", (holding) => {
  expect(maskJson(holding("hunter2"))).toEqual(holding(MASK));
});

test("a number is masked as a password, and not as a count", () => {
  const counts = { inputTokens: 123456789, token: 123456, pass: 1204, passwordLength: 1024, key: 1798379627000 };
  expect(maskJson({ password: 123456789, ...counts })).toEqual({ password: MASK, ...counts });
});
