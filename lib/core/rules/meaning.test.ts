import { expect, test } from "vitest";
import { meaningOf } from "./meaning";

const command = (line, more = {}) => ({ kind: "command", command: line, ...more });
const edits = (...paths) => ({ kind: "path", access: "edit", paths });
const tool = (name, more) => ({ kind: "tool", tool: name, ...more });

test.each([
  [command("npm test"), command("npm  'test'", { anyArguments: false, fields: {} }), true, true],
  [edits("a", "src/"), edits("./src//**", "a", "a"), true, true],
  [tool("get", { input: { a: 1, b: 2 } }), tool("get", { input: { b: 2, a: 1 }, anyInput: false }), true, true],
  [command("rm -rf x"), command("/bin/rm x -f -r"), false, true],
  [edits("secrets"), edits("**/Secrets/**"), false, true],
  [tool("get", { anyInput: true }), tool("Get", { anyInput: true }), false, true],
  [command("npm test"), command("npm test", { anyArguments: true }), false, false],
  [command("echo a b"), command("echo 'a b'"), false, false],
  [command("ls"), command("ls", { fields: { workdir: "/" } }), false, false],
  [edits("/src"), edits("src"), false, false],
  [edits("src"), { ...edits("src"), access: "read" }, false, false],
])("%j and %j are one approve rule: %s, and one reject rule: %s", (one, other, ...expected) => {
  const isSame = (outcome) => meaningOf({ outcome, match: one }) === meaningOf({ outcome, match: other });
  expect(["approved", "rejected"].map(isSame)).toEqual(expected);
});
