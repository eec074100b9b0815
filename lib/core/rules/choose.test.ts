import { describe, expect, test } from "vitest";
import { chooseRules } from "./choose";
import { draftMatches } from "./draft";
import { ruleError } from "./validate";

const command = (line, anyArguments = false) => ({ kind: "command", command: line, anyArguments });
const edits = (...paths) => ({ kind: "path", access: "edit", paths });
const allow = (match) => ({ outcome: "approved", match });
const deny = (match) => ({ outcome: "rejected", match });
const bash = (line, more = {}) => ({ tool: "Bash", input: { command: line, ...more } });
const edit = (path) => ({ tool: "Edit", input: { file_path: path, old_string: "a", new_string: "b" } });
const patch = (...lines) => ({
  tool: "apply_patch",
  input: { command: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") },
});
const outcome = (rules, action, masked = false) => chooseRules(rules, { action, masked })[0]?.outcome ?? "person";

describe("a rule for `npm test`", () => {
  test.each([
    bash("npm test", { description: "Run the tests", timeout: 60_000, run_in_background: false }),
    bash("  npm\t'test' \n"),
    { tool: "bash", input: { command: 'npm "test"' } },
    { tool: "run_shell_command", input: { command: "npm test" } },
    { tool: "exec_command", input: { cmd: "npm test" } },
    { tool: "shell", input: { command: ["npm", "test"] } },
    { tool: "Bash", input: "npm test" },
  ])("approves %j", (action) => {
    expect(outcome([allow(command("npm test"))], action)).toBe("approved");
  });

  test.each([
    ...["&& rm -rf .", "|| x", "; x", ";", "&", "| sh", "|& x", "> f", "< f", "<<< x", "<(x)", "$(x)", "`x`"],
    ...['"$(x)"', '"`x`"', "$X", '"$X"', "$'a'", "$((1))", "*", "?", "[a]", "{a,b}", "~", "a=~", "=ls", "!!"],
    ...["\nx", "\rx", "# x", "#\nx", "\\\nx", "\\; x", "'open", "\u00a0x", "\u202ex", "'a\u2019; x'", "(x)"],
    ...['"!!"', '""=ls', '"a!rm"', "'a\ufffdb'"],
  ])("leaves `npm test %s` to a person, even with any arguments allowed", (rest) => {
    expect(outcome([allow(command("npm test", true))], bash(`npm test ${rest}`))).toBe("person");
  });

  test.each([
    ...["X=1 npm test", "env X=1 npm test", "sudo npm test", "./npm test", "npm tests", "NPM test", "'npm test'", ""],
    ...["(npm test)", "{ npm test; }", "! npm test", "time npm test", "#!x\nnpm test", "> f npm test", "npm test x"],
  ])("leaves `%s` to a person", (line) => {
    expect(outcome([allow(command("npm test"))], bash(line))).toBe("person");
  });

  test.each([
    bash("npm test", { cwd: "/" }),
    bash("npm test", { workdir: "/" }),
    bash("npm test", { env: { NODE_OPTIONS: "-r x" } }),
    bash("npm test", { dangerouslyDisableSandbox: true }),
    bash("npm test", { sandbox_permissions: "require_escalated" }),
    bash("npm test", { sandbox: false }),
    bash("npm test", { cmd: "rm -rf ." }),
    { tool: "Bash", input: JSON.parse('{"command": "npm test", "__proto__": {"cwd": "/"}}') },
    { ...bash("npm test"), cwd: "/" },
    { tool: "PowerShell", input: { command: "npm test" } },
    { input: { command: "npm test" } },
    { tool: "Bash" },
    undefined,
  ])("leaves %j to a person", (action) => {
    expect(outcome([allow(command("npm test"))], action)).toBe("person");
  });

  test("approves further fields only when it names exactly those", () => {
    const rules = [allow({ ...command("npm test"), fields: { workdir: "/app" } })];
    const outcomes = [{ workdir: "/app" }, { workdir: "/" }, {}].map((more) => outcome(rules, bash("npm test", more)));
    expect(outcomes).toEqual(["approved", "person", "person"]);
  });

  test("never approves what was masked, by the server or before it", () => {
    const rules = [allow(command("npm test", true))];
    expect(outcome(rules, bash("npm test"), true)).toBe("person");
    expect(outcome(rules, bash("npm test '[masked]'"))).toBe("person");
  });

  test.each(["$(", '"$(', "`", "if a; then ", "a;", "'"])("leaves a flood of %s to a person", (unit) => {
    const rules = [allow(command("npm test", true)), deny(command("rm", true))];
    for (const count of [1401, 300_001]) expect(outcome(rules, bash(`npm test ${unit.repeat(count)}`))).toBe("person");
  });
});

describe("a path rule", () => {
  const rules = [allow(edits("src/**", "/repo/docs/*.md"))];
  test.each([
    ["approved", edit("src/a/[id]/b.ts")],
    ["approved", edit("./src//a.ts")],
    ["approved", { tool: "edit", input: { filePath: "/repo/docs/a.md", oldString: "a", newString: "b" } }],
    ["approved", patch("*** Add File: src/a", "+*** x", "*** Update File: src/b", "*** Move to: src/c", "@@", "-a")],
    ...["src/../x", "src/a/../b", "src/.. /x", "src\\..\\x", "src/%2e%2e/x", "srcs/a", "/src/a", "x/src/a", "SRC/a"]
      .concat("src/.git/hooks/pre-commit", "src/.env", "src/$X", "src/a\n", "/repo/docs/a/b.md", "repo/docs/a.md")
      .concat("/repo/docs/key.pem\ufffd.md")
      .map((path) => ["person", edit(path)]),
    ["person", patch("*** Update File: src/a", "*** Delete File: package.json")],
    ["person", patch("*** Update File: src/a", "*** Move to: ../a")],
    ["person", patch("*** Update File: src/a", "  *** Delete File: package.json")],
    ["person", patch("*** Update File: src/a", "*** Copy to: package.json")],
    ["person", patch()],
    ["approved", { tool: "edit", input: { file_path: "src/a", patch: "--- src/a\n+++ src/a\n" } }],
    ["person", { tool: "edit", input: { file_path: "src/a", patch: "+++ src/a\n+++ package.json\n" } }],
    ["person", edit("src/a, package.json")],
    ["person", { tool: "MultiEdit", input: { file_path: "src/a", edits: [{ file_path: "b", new_string: "" }] } }],
    ["person", { tool: "Write", input: { file_path: "src/a", path: "b" } }],
    ["person", { tool: "Write", input: { file_path: "src/a", destination: "b" } }],
    ["person", { tool: "Read", input: { file_path: "src/a" } }],
  ])("gives %s for %j", (expected, action) => {
    expect(outcome(rules, action)).toBe(expected);
  });
});

describe("a reject rule", () => {
  const rules = [
    ...[command("git", true), command("cat", true), edits("**", "/**")].map(allow),
    allow({ kind: "tool", tool: "lookup", anyInput: true }),
    ...[command("git push --force", true), command("rm -rf", true), edits("secrets", "/repo/prod/**")].map(deny),
  ];
  test.each([
    ...["git push --force", "git push origin --force", "/usr/bin/git push '--force'", "X=1 sudo git push --force"]
      .concat("a && rm -fr x", "echo $(rm -r -f x)", "bash -lc 'a; rm -rf x'", "eval rm -rf x", "r\\m -rf x > f")
      .map((line) => ["rejected", bash(line)]),
    ...["git push -f", "git push --forc", "git push origin +main", "git -C . push --force", "cat ./secrets/key"]
      .concat("git -c 'alias.x=push -f' x", "git push --force 'open", "echo rm -rf x")
      .map((line) => ["person", bash(line)]),
    ["approved", bash("git push origin main")],
    ["approved", bash("git status -s")],
    ["rejected", bash("git push --force", { cwd: "/" })],
    ["rejected", edit("/repo/a/../Secrets/key")],
    ["rejected", patch("*** Update File: a", "*** Move to: secrets/a")],
    ["person", edit("prod/app.json")],
    ["approved", edit("src/a.ts")],
    ["person", { tool: "lookup", input: { query: "git push --force" } }],
    ["approved", { tool: "lookup", input: { query: "uptime" } }],
  ])("gives %s for %j, in either order", (expected, action) => {
    expect([outcome(rules, action), outcome(rules.toReversed(), action)]).toEqual([expected, expected]);
  });

  test("beats an approve rule for the very same command, and holds for a masked action", () => {
    const both = [allow(command("git push")), deny(command("git push"))];
    expect([outcome(both, bash("git push")), outcome(both, bash("git push"), true)]).toEqual(["rejected", "rejected"]);
  });
});

test.each([
  [command("npm test && x"), "one plain command"],
  [command("bash -c", true), "can run anything"],
  [command("sudo", true), "can run anything"],
  [command(`deploy ghp_${"a1".repeat(15)}`), "secret"],
  [edits("src/../**"), "not a plain path"],
  [{ kind: "tool", tool: "Bash", anyInput: true }, "not as a whole tool"],
  ...["PowerShell", "Monitor", "execute_bash", "run_terminal_cmd", "mcp__box__runCommand"].map((tool) => [
    { kind: "tool", tool, anyInput: true },
    "runs commands",
  ]),
  [{ kind: "tool", tool: "deploy" }, "exact `input`"],
])("refuses to approve by %j", (match, why) => {
  expect(ruleError(allow(match))).toContain(why);
});

test.each([
  bash(`git commit -m "it's done"`, { workdir: "/app" }),
  edit("/repo/.github/ci.yml"),
  patch("*** Add File: a", "*** Delete File: b"),
  { tool: "WebFetch", input: { url: "https://example.com" } },
])("the draft for %j approves it", (action) => {
  expect(outcome(draftMatches({ action, masked: false }).matches.map(allow), action)).toBe("approved");
});

test("a request that names a folder is not drafted into a rule for all below it", () => {
  expect(draftMatches({ action: edit("/repo/"), masked: false })).toEqual({ why: expect.stringContaining("folder") });
});

describe("with reading `.env` and other paths rejected", () => {
  const reads = { kind: "path", access: "read", paths: [".env", "/home/al/.ssh/**", "*.pem", "my notes"] };
  const rules = [allow(command("git", true)), allow(command("curl", true)), deny(reads)];
  test.each([
    ...["HEAD:.env", ":.env", ":0:app/.env", "main~2:./.ENV", "--file=.env", "-f.env", "-xf.env", "@.env", "a=@.env"],
    ...[
      "-L1,9:.env",
      "a,.env",
      "'.env;type=x'",
      "':(top).env'",
      "file:///app/%2eenv",
      "'!cat<.env'",
      "'open(\".env\")'",
    ],
    ...["'.e*'", "'*env'", "'.en?'", "'.[a-f]nv'", "'.{env,x}'", "'HEAD:.e*'", "'app/*'", "'key.p*'", "'.ss?/id'"],
    ...["../.ssh/id", "'~/.ssh/id'", "HEAD:tls/key.pem", "'HEAD:my notes/a'"],
  ])("`git show %s` goes to a person", (argument) => {
    expect(outcome(rules, bash(`git show ${argument}`))).toBe("person");
  });

  test.each([
    "git show HEAD:src/env.ts",
    "git diff .env.example",
    "git log -n3 --format=%H",
    "curl 'https://a.example/?b=1'",
  ])("`%s` is approved", (line) => {
    expect(outcome(rules, bash(line))).toBe("approved");
  });

  test("a glob that cannot match the path is approved", () => {
    const narrow = [allow(command("git", true)), deny({ ...reads, paths: [".env"] })];
    expect(outcome(narrow, bash("git diff 'src/**/*.ts'"))).toBe("approved");
  });
});
