import { expect, test } from "vitest";
import { commandsRun, commandsWritten, possibleCommands } from "./commands";
import { unwrap } from "./unwrap";

const shown = (commands) => commands.map(({ words }) => words.join(" "));

test.each([
  ["lists and pipes", "cd app && npm test 2>&1 | tail -5; ls", ["cd app", "npm test", "tail -5", "ls"]],
  ["quotes", `echo 'a; b' "c | d" e\\;f`, ["echo a; b c | d e;f"]],
  ["a comment", "ls # && rm x", ["ls"]],
  ["CRLF", "cd app\r\nls\r\n", ["cd app", "ls"]],
  ["a here-document", "cat <<EOF\nrm x | y\nEOF\nls", ["cat", "ls"]],
  ["a substitution, before its command", "jest $(git diff)", ["git diff", "jest $(git diff)"]],
  ["a loop, whose exit code is its own", "for f in a b; do pytest $f; done", ["pytest $f", ""]],
  ["a shell's script, in its place", "a; sudo bash -ec 'b && sh -c c'; d", ["a", "b", "c", "d"]],
  ["a script file's own option", "bash run.sh -c x", ["bash run.sh -c x"]],
  ["a quote that is never closed", "npm test; echo 'oops", ["npm test", "echo oops"]],
])("reads %s", (_name, line, expected) => {
  expect(shown(commandsRun(line))).toEqual(expected);
});

test.each([
  ["a > x 2>> y < z 2>&1", ["x", "y"]],
  ["a &> x", ["x"]],
  ["{ a; b; } > x", ["x"]],
  ["bash -c 'a > x' > y", ["x", "y"]],
  ["echo '> x'", []],
])("%s writes to %j", (line, files) => {
  expect(commandsRun(line).flatMap(({ writesTo }) => writesTo)).toEqual(files);
});

test("variables and substitutions are told apart", () => {
  expect(commandsWritten('HUSKY="0" bash -c "$(cat x)"')).toMatchObject([
    { variables: [], words: ["cat", "x"], writesTo: [], substituted: true },
    { variables: ["HUSKY=0"], words: ["bash", "-c", "$(cat x)"], writesTo: [], substituted: false },
  ]);
});

test.each(["sudo env A=1 timeout -k 5 60s", "npx -y", "uv run --with x", "/usr/bin/python3 -m"])(
  "finds the program behind %s",
  (wrapper) => {
    expect(unwrap(`${wrapper} pytest -q`.split(" "))).toEqual(["pytest", "-q"]);
  },
);

test.each([
  "eval rm x",
  "docker exec app sh -c 'rm x'",
  "su -s /bin/sh user -c 'rm x'",
  "bash -c -e 'rm x'",
  "a `rm x`",
])("%s may run rm", (line) => {
  expect(possibleCommands(line)).toContainEqual(["rm", "x"]);
});

test.each(["$(", "${", "(", "{ ", "$((1+", "if "])("what stands before endless %s is still read", (opener) => {
  expect(shown(commandsRun(`npm test; ${opener.repeat(100_000)}`))[0]).toBe("npm test");
});

test("shells nested through substitutions do not multiply the commands", () => {
  const line = `${'sh -c "$('.repeat(30)}rm x${')"'.repeat(30)}`;
  expect(commandsRun(line).length).toBeLessThan(200);
  expect(possibleCommands(line).length).toBeLessThan(1000);
});

test.each(["", "echo $("])("functions nested past the parser's stack are passed over, after %j", (start) => {
  expect(() => commandsRun(`${start}${"f() ".repeat(15_000)})`)).not.toThrow();
});
