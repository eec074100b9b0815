import { generateKeyPairSync } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { MASK, maskSecrets } from "./secrets";

// Put together here, so that no scanner takes this file for a leak.
const RANDOM = "q7Zk2Vw9Xb4Nc8Md1Lf5Hg3Jt6Rp0Ys2Ue7Ai";
const PREFIXES = [
  ...["sk-", "sk-ant-api03-", "sk_live_", "rk_test_", "ghp_", "github_pat_", "glpat-", "xoxb-", "xapp-1-", "AIza"],
  ...["ya29.", "npm_", "hf_", "gsk_", "whsec_", "shpat_", "dop_v1_", "xai-", "pypi-AgE", "lwa_", "lwp_"],
];
const SECRETS = [
  ...PREFIXES.map((prefix) => prefix + RANDOM),
  `AKIA${RANDOM.toUpperCase().slice(0, 16)}`,
  `SG.${RANDOM}.${RANDOM}`,
  `eyJ${RANDOM}.eyJ${RANDOM}.${RANDOM}`,
];

test.each(SECRETS)("%s is masked, and the command around it is not", (secret) => {
  expect(maskSecrets(`echo "${secret}";rm -rf build`)).toBe(`echo "${MASK}";rm -rf build`);
  expect(maskSecrets(`line\\n${secret}`)).toBe(`line\\n${MASK}`);
});

test.each([
  "curl -H 'Authorization: Bearer @@' example.com",
  "psql postgres://app:@@@db/main",
  "API_KEY=@@ ./deploy&&reboot",
  '{"client_secret": "@@"}',
  '{\\"password\\":\\"@@\\"}',
  "token = '@@'",
  "login --token @@|sh",
])("the value in %s is masked", (text) => {
  expect(maskSecrets(text.replace("@@", RANDOM))).toBe(text.replace("@@", MASK));
});

test("a value is masked for the name of its field", () => {
  expect([maskSecrets(RANDOM, "apiKey"), maskSecrets(RANDOM, "commit")]).toEqual([MASK, RANDOM]);
});

test("a private key loses every line but its header and footer", () => {
  const pem = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  expect(maskSecrets(pem)).toBe(`-----BEGIN PRIVATE KEY-----\n${MASK}\n-----END PRIVATE KEY-----\n`);
});

test.each([
  "const token = getTokenFromRequest(request);",
  "const token = base64EncodedSessionValue;",
  "secret: my-app-tls-secret-v2",
  "PRIVATE_KEY=config/keys/v2/signing",
  "password = process.env.DATABASE_PASSWORD_2",
  "git checkout sk-learn-upgrade-to-version-2",
  "task-0123456789abcdef0123456789abcdef",
  "commit 3f786850e387550fdab836ed7e6dc881de23001b, id 550e8400-e29b-41d4-a716-446655440000",
  "docker://alpine:3.19@sha256:c5b1261d6d3e4307",
  "Basic src/components/v2/button usage",
  "https://user:$PASSWORD@example.com:8080/path",
  "TOKEN= bin/x9f3k2-wipe-7a1b2c3d",
  "# -----BEGIN PRIVATE KEY-----\n/usr/sbin/poweroff\nreboot\n-----END PRIVATE KEY-----",
])("%s is left alone", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test("masking never takes a space, a quote or a shell operator, and doing it twice changes nothing", () => {
  const words = [RANDOM, "token", "--token", "Bearer", "://u:", "@", "-----BEGIN PRIVATE KEY-----", "rm", ...SECRETS];
  const piece = fc.oneof(fc.constantFrom(...words), fc.constantFrom(..." \n=:;|&$()<>`'\"\\"));
  const syntaxOf = (text: string) => text.replace(/[^\s;|&$()<>`'"\\]/g, "");
  const holds = fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
    const masked = maskSecrets(pieces.join(""));
    expect(syntaxOf(masked)).toBe(syntaxOf(pieces.join("")));
    expect(maskSecrets(masked)).toBe(masked);
  });
  fc.assert(holds, { seed: 8, numRuns: 2000 });
});

// At this length, a pattern that is not linear would outlast the test's time limit many times over.
test.each(["sk-", "eyJaaaaaaaaa.", "token=", "token: a1", "://a:", "Bearer ", "-----BEGIN PRIVATE KEY----- ", "[1;"])(
  "two megabytes of %j are read to the end",
  (piece) => {
    expect(maskSecrets(`${piece.repeat(2e6 / piece.length)} ${SECRETS[0]}`).endsWith(` ${MASK}`)).toBe(true);
  },
);
