import { generateKeyPairSync } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { exampleKey } from "@/tests/support/example-key";
import { MASK, maskSecrets } from ".";

// Put together here, so that no scanner takes this file for a leak.
const RANDOM = "q7Zk2Vw9Xb4Nc8Md1Lf5Hg3Jt6Rp0Ys2Ue7Ai";
const HEX = "9f2c".concat("41d7b0e8", "a6537c1f", "d04b95e5", "a8c3");
const PREFIXES = [
  ...["sk-", "sk-ant-api03-", "sk_live_", "rk_test_", "ghp_", "github_pat_", "glpat-", "xoxb-", "xapp-1-", "AIza"],
  ...["ya29.", "npm_", "hf_", "gsk_", "whsec_", "shpat_", "dop_v1_", "xai-", "pypi-AgE", "lwa_", "lwp_"],
  ...["hvs.", "dckr_pat_", "lin_api_", "GOCSPX-", "dp.st.prd.", "tskey-api-", "sb_secret_", "123456789:AA"],
];
const SECRETS = [
  ...PREFIXES.map((prefix) => prefix + RANDOM),
  `AKIA${RANDOM.toUpperCase().slice(0, 16)}`,
  `SG.${RANDOM}.${RANDOM}`,
  `eyJ${RANDOM}.eyJ${RANDOM}.${RANDOM}`,
  `dapi${HEX}`,
];
const [BEGIN, END] = ["BEGIN", "END"].map((edge) => `-----${edge} PRIVATE KEY-----`);

const eachLine = (wrap) => (text) => text.split("\n").map(wrap).join("\n");
const SETTINGS = Object.entries({
  "by itself": (text) => text,
  "in removed lines": eachLine((line) => `-${line}`),
  "in added lines": eachLine((line) => `+${line}`),
  "in a coloured diff": eachLine((line) => `\x1b[31m-${line}\x1b[m`),
  "from cat -n": eachLine((line, n) => `    ${n + 10}\t${line}`),
  "from a Read tool": eachLine((line, n) => `${n + 10}→${line}`),
  "from grep": eachLine((line, n) => `conf/app:${n + 10}:${line}`),
  "in grep's context": eachLine((line, n) => `conf/app-${n + 10}-${line}`),
  "in a log with CRLF": eachLine((line) => `[12:00:01] web | ${line}\r`),
  "in JSON": (text) => JSON.stringify({ out: `first\n${text}\n` }),
});

test.each(SECRETS)("%s is masked, and the command around it is not", (secret) => {
  expect(maskSecrets(`echo "${secret}";rm -rf build`)).toBe(`echo "${MASK}";rm -rf build`);
  for (const [, setting] of SETTINGS) expect(maskSecrets(setting(secret))).toBe(setting(MASK));
});

/** Each form holds its secret at `§`. */
const FORMS = [
  ...[
    "curl -H 'Authorization: Bearer §' example.com",
    "authorization: bearer §",
    "Authorization: Basic §",
    "psql postgres://app:§@db/main",
    "API_KEY=§ ./deploy&&reboot",
    '{"client_secret": "§"}',
    '{\\"password\\":\\"§\\"}',
    "token = '§'",
    "login --token §|sh",
    "SECRET_KEY_BASE=§",
    "API_TOKEN_PROD=§",
    "ENCRYPTION_KEY: §",
    "MAPS_KEY=§",
    "GITHUB_PAT=§",
    "tokenForBilling = '§'",
    "Cookie: lang=en; sid=§; x=1",
    "Set-Cookie: sid=§; Path=/account/1; Secure",
    "curl -b 'sid=§' example.com",
    "https://example.com/?access_token=§&page=2",
    "https://§@example.com/a.git",
    "https://hooks.slack.com/services/§",
    "ALERT_WEBHOOK_URL=https://chat.example.com/§",
    "//registry.example.com/:_authToken=§",
    "secret: |\n  §",
    'const key = process.env.API_KEY ?? "§";',
    'const API_KEY =\n  "§";',
    'API_KEY = (\n    "§"\n)',
    '"api_keys": ["§"]',
    '"api_keys": [\n  "§"\n]',
    "api_keys:\n  - §",
  ].map((form) => [form, RANDOM]),
  ...[
    "DB_PASS=§",
    "PGPASSWORD=§ psql",
    "password: §",
    "password = §",
    "auth: { user: 'al', pass: '§' }",
    'let password: &str = "§";',
    `PASSWORD=\${PASSWORD:-§}`,
    "deploy --password § --force",
    "deploy --password=§",
    "curl -s \\\n  -u admin:§ example.com",
    "curl -H 'Accept: a; q=1' -u admin:§ example.com",
    "mysql -uroot -p§ shop",
    "sshpass -p § ssh -p 2222 host",
    "echo § | docker login --password-stdin",
    "machine example.com\n  login al\n  password §",
    "localhost:5432:*:app:§",
    "Server=db;Pwd=§;Database=shop",
    '{"name":"DB_PASS","value":"§"}',
    '{"value": "§", "name": "DB_PASS"}',
    "env: [{name: DB_PASS, value: §}]",
    "**Password:** §",
    "<password>§</password>",
    '<add key="Password" value="§" />',
    "- name: DB_PASSWORD\n  value: §",
    '{\n  "name": "DB_PASSWORD",\n  "value": "§"\n}',
    "data:\n  url: §\nkind: Secret\nmetadata:\n  name: shop",
    "CREATE USER al IDENTIFIED BY '§';",
    "The password is §.",
    "password:§",
    'password= "§"',
    'const pw = process.env.DB_PASSWORD || "§";',
    'os.getenv("DB_PASSWORD") or "§"',
    "app:§@tcp(db:3306)/app",
    "twine upload -u al -p § dist/*",
    "echo § | sudo -S apt update",
    "echo 'root:§' | sudo chpasswd",
    "chpasswd <<< 'root:§'",
    "ParameterKey=DBPassword,ParameterValue=§",
    '{"DB_PASS": {"value": "§"}}',
  ].map((form) => [form, "hunter2"]),
  ...["DB_PASSWORD=§", "password: '§'", 'JWT_SECRET="§"', "mysql://app:§@db/main"].flatMap((form) =>
    ["p@s$w0rd!#%", "$ecr3t*^", "letmein"].map((secret) => [form, secret]),
  ),
  ["API_KEY=§", HEX],
  ["https://example.com/a?X-Amz-Signature=§&x=1", HEX],
  ["spring.datasource.password=§", "SuperSecret"],
  ...["Summer/2024", "a8{{x2Lm", "a8#{x2Lm"].map((secret) => ["DB_PASSWORD='§'", secret]),
  ["DB_PASSWORD=§", "Summer/2024"],
  ["POSTGRES_PASSWORD: §", "SuperSecret"],
];

describe.each(SETTINGS)("%s", (_name, setting) => {
  test("each form loses its secret, and nothing else", () => {
    for (const [form, secret] of FORMS) {
      const [given, wanted] = [secret, MASK].map((value) => setting(form.replace("§", () => value)));
      expect.soft(maskSecrets(given)).toBe(wanted);
    }
  });

  const lines = [BEGIN, ...exampleKey(633).match(/.{1,64}/g), END];
  test.each([
    ["a whole private key", lines],
    ["its start", lines.slice(0, 3)],
    ["its end", lines.slice(-3)],
    ["an end with no capital", [...lines.slice(-4, -2), "fc50emiwpl5k", END]],
    ["lines from its middle", lines.slice(4, 7)],
  ])("%s is masked, line for line", (_part, part) => {
    const masked = maskSecrets(setting(part.join("\n")));
    for (const line of part) expect(masked.includes(line), line).toBe(line.startsWith("-----"));
    expect(masked.split(MASK)).toHaveLength(part.filter((line) => !line.startsWith("-----")).length + 1);
  });
});

test("a value is masked for the name of its field", () => {
  expect([maskSecrets(RANDOM, "apiKey"), maskSecrets(RANDOM, "commit")]).toEqual([MASK, RANDOM]);
  expect([maskSecrets("abc12", "password"), maskSecrets(HEX, "key")]).toEqual([MASK, HEX]);
});

test("a private key loses every line but its header and footer", () => {
  const pem = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  expect(maskSecrets(pem)).toBe(`${BEGIN}\n${MASK}\n${END}\n`);
});

test("a public key stays", () => {
  const pem = generateKeyPairSync("rsa", { modulusLength: 1024 }).publicKey.export({ type: "spki", format: "pem" });
  expect(maskSecrets(pem.toString())).toBe(pem);
});

test.each([
  ["PASSWORD='Tr0ub4dor&horse;x'", "PASSWORD='§&§;§'"],
  ["password: 'My Pass 123!'", "password: '§ § §'"],
  ["PASSWORD=k9&Zq!7", "PASSWORD=§&§"],
  ['PASSPHRASE="correct horse battery"', 'PASSPHRASE="§ § §"'],
  ['DB_PASSWORD="p@ss;word&9 x"', 'DB_PASSWORD="§;§&§ §"'],
  ["DB_PASSWORD='k9$(x2Lm'", "DB_PASSWORD='§$(§'"],
  ["DB_PASSWORD=ab&cdef", "DB_PASSWORD=§&cdef"],
  [
    "define( 'AUTH_SALT',   'x8#k|2m!v <9z`q^w1e)r5t*y7u;i0o-p3a/s6d+f4' );",
    "define( 'AUTH_SALT',   '§|§ <§`§)§;§' );",
  ],
  ["SECRET_KEY = 'x8#k2m!v@9z$(reboot)q^w1e*y7u-p3a_s6d+f4'", "SECRET_KEY = '§$(reboot)§'"],
  [`api_keys = ["${RANDOM}", "${HEX}"]`, 'api_keys = ["§", "§"]'],
  ["PASSWORD=hunter2;reboot", "PASSWORD=§;reboot"],
  ["PASSWORD=hunter2$(reboot)", "PASSWORD=§$(reboot)"],
  ["PASSWORD=hunter2>/etc/hosts", "PASSWORD=§>/etc/hosts"],
  ['echo "password="x12;reboot;""', 'echo "password="§;reboot;""'],
  ["\x1b[01;31mPASSWORD\x1b[m\x1b[K=hunter2", "\x1b[01;31mPASSWORD\x1b[m\x1b[K=§"],
  [" - name: DB_PASS\n-  value: old123\n+  value: new456", " - name: DB_PASS\n-  value: §\n+  value: §"],
  [`API_KEY="${RANDOM.repeat(200)}" x`, 'API_KEY="§" x'],
])("case %#: a secret's symbols are masked, and a command beside it is not", (text, wanted) => {
  expect(maskSecrets(text)).toBe(wanted.replaceAll("§", MASK));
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
  `# ${BEGIN}\n/usr/sbin/poweroff\nreboot\n${END}`,
  ...[
    "TOKEN=$TOKEN",
    `PASSWORD="\${DB_PASSWORD}"`,
    "TOKEN=$(cat token)",
    "TOKEN=`whoami`",
    `token: \${{ secrets.TOKEN }}`,
  ],
  ...["API_KEY=<your key>", "API_KEY=your-api-key-here", "PASSWORD=********", `ghp_${"x".repeat(36)}`, "PASSWORD=%PW%"],
  ...["password: string;", "password: str", "password: Optional[str] = None", "token: Vec<u8>,", "password?: string"],
  ...["self.password = password", "login(password=password)", "password: z.string().min(8),", "password == other1"],
  ...['password: "Password is required"', "PASSWORD_MIN_LENGTH=12", "PASSWORD_FILE=/run/secrets/db", "MAX_TOKENS=4096"],
  ...[
    "PWD=/home/al/app2",
    "hash(password: string): void",
    "def f(passwd=None):",
    "pw = pw[:-1]",
    'on ? "new-password" : "current-password"',
    `\${DB_PASSWORD:?set it}`,
    "user_pass = '%s:%s'",
    "require_auth=scram-sha-256",
    "--- PASS: TestLogin2 (0.00s)",
    "pass: 1204",
    "src/token.ts:12:import x",
    "npm_config_registry",
  ],
  ...[
    'key: "550e8400-e29b-41d4-a716-446655440000"',
    `CACHE_KEY=${HEX}`,
    `sha256: ${HEX}${HEX}`,
    "fe80:1234:abcd:ef01:2345",
  ],
  ...["mkdir -p build2", "docker run -u 1000:1000 -p 80:80 app", "mysql -p shop", 'curl -u "$USER:$PASS" example.com'],
  ...[
    "http://localhost:3000/@al",
    "ssh://git@example.com/a.git",
    "Authorization: Bearer $TOKEN",
    "a bearer token is sent",
  ],
  ...[
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db-1\n      key: password",
    "--password-stdin x",
  ],
  ...[
    "docker build --secret id=npmrc,src=.npmrc .",
    "git commit -m 'Fix password reset'",
    "grep -rn password src/app2",
  ],
  ...["dropdb --no-password production", "psql --no-password mydb2", "adduser --disabled-password deploy"],
  ...[
    "npm run password:reset",
    "npm run test:password:unit",
    "yarn password:e2e-ci",
    "make password:reset",
    "passwd deploy2",
  ],
  ...["docker build -t acme/token:1.4.0-rc1 .", "docker pull token:1.4.0-rc1", '"@inquirer/password": "^4.0.1"'],
  ...['"generate-password": "~1.7.1"', 'password: ["required", "min:8"]', 'PASSWORD=\nNAME="shop12"'],
  ...['PASSWORD= "reboot"', 'PASSWORD= "python3" wipe.py', 'test $PASSWORD || "reboot"', 'PASSWORD="a1; rm x"'],
  ...["echo reboot | sudo -s", "echo reboot | sudo -S sh", "echo reboot | sh; sudo -S ls", "%s:%s@tcp(%s)/app"],
  ...['PASSWORD="a1$(cat "$F")"', 'PASSWORD="a1$(reboot)"', "password: a1{{ suffix }}", 'password: "a1#{ENV["X"]}"'],
])("%s is left alone", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test("of keys drawn as Django draws them, next to none is left whole", () => {
  const letter = fc.noBias(fc.constantFrom(..."abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)"));
  const keys = fc.sample(fc.string({ unit: letter, minLength: 50, maxLength: 50 }), { seed: 1, numRuns: 1000 });
  const masked = keys.map((key) => maskSecrets(`SECRET_KEY = '${key}'`));
  expect(masked.filter((line) => !line.includes(MASK)).length).toBeLessThan(3);
  expect(masked.map((line) => maskSecrets(line))).toEqual(masked);
});

test("masking never takes a space, a quote or a shell operator, and doing it twice changes nothing", () => {
  const words = [
    RANDOM,
    "token",
    "--token",
    "Bearer",
    "://u:",
    "@",
    BEGIN,
    END,
    "rm",
    "PASSWORD=",
    "curl -u ",
    "Cookie: ",
  ];
  const piece = fc.oneof(
    fc.constantFrom(...words),
    fc.constantFrom(...SECRETS),
    fc.constantFrom(..." \n=:;|&$()<>`'\"\\"),
  );
  const syntaxOf = (text: string) => text.match(/\$\(|[\s;|&()<>`'"\\]/g);
  const holds = fc.property(fc.array(piece, { maxLength: 20, size: "max" }), (pieces) => {
    const masked = maskSecrets(pieces.join(""));
    expect(syntaxOf(masked)).toEqual(syntaxOf(pieces.join("")));
    expect(maskSecrets(masked)).toBe(masked);
  });
  fc.assert(holds, { seed: 8, numRuns: 2000 });
});

// At this length, a pattern that is not linear would outlast the test's time limit many times over.
test.each([
  ...["sk-", "eyJaaaaaaaaa.", "token=", "token: a1", "://a:", "Bearer ", `${BEGIN} `, "[1;"],
  ...["curl -u ", "Cookie: a=", `${END}\n`, 'password="', "kind: Secret\ndata:\n"],
])("half a megabyte of %j is read to the end", (piece) => {
  expect(maskSecrets(`${piece.repeat(2e6 / piece.length)} ${SECRETS[0]}`).endsWith(` ${MASK}`)).toBe(true);
});

test.each(["", "ghp_", "bearer ", "Cookie: a="])(
  "one word of ten megabytes after %j does not exhaust the stack",
  (start) => {
    expect(maskSecrets(`${start}${"a".repeat(1e7)} ${SECRETS[0]}`).endsWith(` ${MASK}`)).toBe(true);
  },
);

test.each([40, 64])(
  "a key's line of %i characters that happens to look like words is masked with the rest",
  (width) => {
    const random = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQDq4Zr8WmX2pLk7".slice(0, width);
    const wordy = "Thisline".repeat(8).slice(0, width);
    const body = [random, wordy, random].join("\n");
    expect(maskSecrets(`-----BEGIN ${"PRIVATE"} KEY-----\n${body}\n`)).not.toContain("Thisline");
    if (width === 64) expect(maskSecrets(body)).not.toContain("Thisline");
  },
);
