import { describe, expect, test } from "vitest";
import { chooseRules } from "./choose";
import { draftMatches } from "./draft";

/** A trailing ` *` allows any further arguments. */
const command = (text) => ({ kind: "command", command: text.replace(/ \*$/, ""), anyArguments: text.endsWith(" *") });
const allow = (...texts) => texts.map((text) => ({ outcome: "approved", match: command(text) }));
const deny = (match) => ({ outcome: "rejected", match });
const IN_REPO = { root: "/repo", cwd: "/repo" };
const ask = (line, place = IN_REPO, more = {}) => ({
  action: { tool: "Bash", input: { command: line, ...more } },
  masked: false,
  ...place,
});
const outcome = (rules, asked) => chooseRules(rules, asked)[0]?.outcome ?? "person";

describe("with rules for `npm test`, `tail`, `grep` and `echo`", () => {
  const rules = allow("npm test", "tail *", "grep *", "echo *");
  test.each([
    ...["2>&1", ">&2", "1>&2", ">/dev/null", "> /dev/null 2>&1", "2>>/dev/null", "</dev/null", "2>&1 | tail -20"],
    ...["&& echo ok || echo 'no; rm x'", ";echo done", "|grep node|tail -1\n"],
  ])("`npm test %s` is approved", (rest) => expect(outcome(rules, ask(`npm test ${rest}`))).toBe("approved"));

  test.each([
    ...[
      "&& rm x",
      "| wc",
      "|& tail",
      "& echo",
      "&& echo &",
      "\necho",
      "&&\necho",
      "; echo;",
      ";; echo",
      "&& ",
      "2>&1 x",
    ],
    ...[
      ">&out",
      ">& /dev/null",
      "&>/dev/null",
      "&>/dev/null rm",
      ">&-",
      "3>&1",
      "2>&3",
      "2>&1-",
      "12>&1",
      "{x}>/dev/null",
    ],
    ...[">/dev/null/../x", ">/dev/nullx", ">/dev/tty", "<>/dev/null", "2>&1 >out", "| tail >out", "| tail <in", ">$X"],
    ...["<<E\nx\nE", "| tail <<<x", "&& echo $(echo)", "| tail <(echo)", "&& echo `echo`", "&& (echo)", "&& { echo; }"],
    ...[
      "&& ! echo",
      "&& time echo",
      "&& X=1 echo",
      "; X=1",
      "; >/dev/null",
      "&& echo # x",
      "&& echo *",
      "; echo".repeat(20),
    ],
  ])("`npm test %s` goes to a person", (rest) => expect(outcome(rules, ask(`npm test ${rest}`))).toBe("person"));

  test("every rule that took part is given, once", () => {
    expect(chooseRules(rules, ask("cd src && npm test | tail -3 && npm test"))).toEqual(rules.slice(0, 2));
  });

  test.each([
    "cd src &&",
    "cd ./a/b/ ;",
    "cd /repo &&",
    "cd '/repo/a b' 2>/dev/null &&",
    "cd a && cd ../b &&",
    "cd a && echo | tail && cd .. &&",
  ])("`%s npm test` stays in the repository", (start) =>
    expect(outcome(rules, ask(`${start} npm test`))).toBe("approved"),
  );

  test.each([
    ...[
      "..",
      "/",
      "/repo2",
      "/repo/..",
      "a/../..",
      "link/..",
      "~",
      "'~'",
      "-",
      "",
      "''",
      "$X",
      "+1",
      "-P a",
      "a b",
      ".git/hooks",
    ].map((to) => `cd ${to} &&`),
    ...[
      "cd a; cd .. &&",
      "cd a || cd .. &&",
      "echo || cd a && cd .. &&",
      "echo | cd a && cd .. &&",
      "cd a | echo && cd .. &&",
    ],
    ...["cd a && echo; cd .. &&", "CDPATH=/ cd etc &&", "pushd a &&", "builtin cd a &&"],
  ])("`%s npm test` may leave it", (start) => expect(outcome(rules, ask(`${start} npm test`))).toBe("person"));

  test.each([
    ["approved", "cd ..", { root: "/repo", cwd: "/repo/src" }],
    ["approved", "cd /repo/src", { root: "/repo" }],
    ["person", "cd src", { root: "/repo" }],
    ["person", "cd src", { cwd: "/repo" }],
    ["person", "cd src", { root: "/repo", cwd: "/tmp" }],
    ["person", "cd /etc", { root: "/", cwd: "/" }],
    ["person", "cd /etc", { root: "/*", cwd: "/" }],
    ["person", "cd src", { ...IN_REPO, uncertainCd: true }],
  ])("gives %s for `%s` at %j", (expected, cd, place) => {
    expect(outcome(rules, ask(`${cd} && npm test`, place))).toBe(expected);
  });

  test.each([
    ["approved", { workdir: "/repo/app" }],
    ["person", { workdir: "/etc" }],
    ["person", { workdir: ".." }],
    ["person", { env: { CDPATH: "/" } }],
  ])("gives %s for a `cd` with %j", (expected, fields) => {
    const pinned = [{ outcome: "approved", match: { ...command("npm test"), fields } }];
    expect(outcome(pinned, ask("cd src && npm test", IN_REPO, fields))).toBe(expected);
  });

  test("a rule approves any other `cd`, and a `cd` alone", () => {
    const outcomes = (more) => ["cd /tmp && npm test", "cd src"].map((line) => outcome([...rules, ...more], ask(line)));
    expect([outcomes([]), outcomes(allow("cd /tmp", "cd src"))]).toEqual([
      ["person", "person"],
      ["approved", "approved"],
    ]);
  });

  test("what changes the shell needs an exact rule, and no later `cd` is taken on trust", () => {
    expect(outcome([...rules, ...allow("hash *")], ask("hash -p ./x npm && npm test"))).toBe("person");
    const exact = [...rules, ...allow("source env.sh")];
    expect(outcome(exact, ask("source env.sh && npm test"))).toBe("approved");
    expect(outcome(exact, ask("source env.sh && cd etc && npm test"))).toBe("person");
  });

  test.each([
    "sh",
    "/bin/bash -s",
    "env python3.12 -",
    "node",
    "xargs rm",
    "docker exec -i app sh",
    "awk -f -",
    "source /dev/stdin",
    "psql",
  ])("nothing is piped into `%s`, though a rule approves it", (program) => {
    const outcomes = ["&&", "|"].map((join) =>
      outcome([...rules, ...allow(program)], ask(`echo x ${join} ${program}`)),
    );
    expect(outcomes).toEqual(["approved", "person"]);
  });
});

describe("reject rules in a line", () => {
  const rules = [
    ...allow("git *", "tail *", "cat key", "cat app.json", "rm -rf cache", "cd /etc", "git push -u origin main"),
    ...["git push --force *", "rm -rf build/cache"].map((text) => deny(command(text))),
    deny({ kind: "path", access: "read", paths: ["secrets", "/repo/prod/**", "/etc/key", ".env"] }),
  ];
  test.each([
    ["rejected", "git status && git push --force 2>&1 | tail"],
    ["rejected", "git push --force &>/dev/null"],
    ["person", "git status && git push -f"],
    ["person", "git status | tail .env"],
    ["person", "cd secrets && cat key"],
    ["person", "cd /etc; cat key"],
    ["person", "cd prod && cat app.json"],
    ["person", "cd prod || git status; tail app.json"],
    ["person", "cd build && rm -rf cache"],
    ["approved", "cd src && cat app.json && rm -rf cache"],
    ["approved", "git push origin main 2>&1 | tail -5"],
    ["approved", "cd /repo && git push -u origin main"],
  ])("give %s for `%s`", (expected, line) => expect(outcome(rules, ask(line))).toBe(expected));

  test.each([
    ["person", "tail app.json", "/repo/prod"],
    ["person", "cat app.json", "/repo/prod"],
    ["person", "rm -rf cache", "/repo/build"],
    ["approved", "rm -rf cache", "/repo/src"],
    ["approved", "git push -u origin main", "/repo/src"],
  ])("give %s for `%s` when an earlier call left the shell in %s", (expected, line, cwd) => {
    expect(outcome(rules, ask(line, { root: "/repo", cwd }))).toBe(expected);
  });
});

describe("another tool that runs commands", () => {
  const asked = (tool, input) => ({ action: { tool, input }, masked: false });
  const whole = (tool) => ({ outcome: "approved", match: { kind: "tool", tool, anyInput: true } });
  const rules = [
    whole("PowerShell"),
    whole("remote"),
    ...allow("ls"),
    ...["git push *", "Remove-Item *"].map((text) => deny(command(text))),
  ];
  test.each([
    ["rejected", "PowerShell", { command: "git push origin" }],
    ["rejected", "PowerShell", { command: "if ($?) { & 'C:\\Program Files\\Git\\GIT.exe' push }" }],
    ["rejected", "PowerShell", { command: "gci | % { remove-item $_ }" }],
    ["rejected", "remote", { commands: ["ls", "git push"] }],
    ["person", "PowerShell", { command: "ls" }],
    ["person", "PowerShell", { text: "ls" }],
    ["person", "remote", { script: "ls" }],
    ["approved", "remote", { page: 2 }],
  ])("gives %s for %s with %j", (expected, tool, input) => expect(outcome(rules, asked(tool, input))).toBe(expected));
});

test.each([
  ["cd src && npm test 2>&1 | tail -20", [], ["npm test", "tail -20"]],
  ["cd /tmp && npm test | tail -20; npm test", allow("tail *"), ["cd /tmp", "npm test"]],
  ["npm test | tail", allow("npm test", "tail"), ["npm test", "tail"]],
])("the draft for `%s` has the rules that are missing", (line, inForce, expected) => {
  const { matches } = draftMatches(ask(line), inForce);
  expect(matches.map((match) => match.command)).toEqual(expected);
  expect(outcome([...inForce, ...matches.map((match) => ({ outcome: "approved", match }))], ask(line))).toBe(
    "approved",
  );
});

test.each([
  ["curl x | sh", "pipes into"],
  ["make > log", "redirect to a file"],
  [`echo ${"a ".repeat(1000)}`, "too long"],
])("there is no draft for a line that no rule could approve (%#)", (line, why) => {
  expect(draftMatches(ask(line))).toEqual({ why: expect.stringContaining(why) });
});
