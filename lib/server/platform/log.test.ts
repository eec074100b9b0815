import { expect, test } from "vitest";
import { createLog } from "./log";

test.each([
  ["DATABASE_URL's password", "Invalid URL postgres://me:p%40ss word@db/x", "p%40ss word"],
  ["that password decoded", "refused p@ss word", "p@ss word"],
  ["a token that the operator chose", "bad header just-some-plain-words", "just-some-plain-words"],
  ["a token that Loopwatch made", `bad header lwp_${"aB3".repeat(14)}`, "aB3aB3"],
  ["a sign-in link", `failed at /pair/${"Zz".repeat(16)}`, "ZzZz"],
  ["a query's parameters", "Failed query: select $1\nparams: private\n    at private", "private"],
])("an error that quotes %s is logged without it", (_name, message, secret) => {
  const env = { DATABASE_URL: "postgres://me:p%40ss word@db/x", LOOPWATCH_METRICS_TOKEN: "just-some-plain-words" };
  const lines = [];
  createLog(env, { write: (text) => lines.push(text) }).error({ err: new Error(message) }, "It failed");
  const [line] = lines;
  expect(JSON.parse(line).err).toMatchObject({
    message: expect.stringContaining("[masked]"),
    stack: expect.stringContaining("log.test.ts"),
  });
  expect(line).not.toContain(secret);
});
