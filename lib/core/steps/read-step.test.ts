import fc from "fast-check";
import { expect, test } from "vitest";
import { seed } from "@/tests/support/seed";
import { readShape, readStep } from "./read-step";

const ref = { id: "e0", at: 0, costUsd: null };
const step = (tool: string, input: unknown, output: unknown = "", ok?: boolean) =>
  readStep({ ref, tool, input, output, ok, exitCode: undefined, durationMs: undefined });

const PATCH = "*** Begin Patch\n*** Update File: src/a.ts\n@@\n-a\n+b\n*** End Patch";

test.each([
  ["Bash", { command: "cd /repo && npm test" }, { kind: "run", command: "cd /repo && npm test", label: "npm test" }],
  ["exec", '{"cmd": "rg -n todo | head"}', { kind: "read", searches: true }],
  ["shell", { command: ["bash", "-lc", "cat a.ts"] }, { kind: "read", command: "cat a.ts", path: "a.ts" }],
  ["shell", ["git", "status"], { kind: "read", command: "git status" }],
  ["anything", { filePath: "a.ts", oldString: "a", newString: "b" }, { kind: "edit", path: "a.ts" }],
  ["anything", { path: "a.ts", content: "b" }, { kind: "edit" }],
  ["apply_patch", PATCH, { kind: "edit", path: "src/a.ts", label: "apply_patch src/a.ts" }],
  ["apply_patch", { command: PATCH }, { kind: "edit", path: "src/a.ts", command: null }],
  ["shell", { command: ["apply_patch", PATCH] }, { kind: "edit" }],
  ["editor", { command: "view", path: "a.py" }, { kind: "read", command: null }],
  ["editor", { command: "create", path: "a.py", file_text: "" }, { kind: "edit" }],
  ["bash", "edit 3:4\nrun(a > b)\nend_of_edit", { kind: "edit" }],
  ["bash", "open a.py 30", { kind: "read", path: "a.py" }],
  ["execute", "%cd repo\n!sed -i s/a/b/ a.py", { kind: "edit", path: "a.py" }],
  ["WebFetch", { url: "https://example.com" }, { kind: "read", label: "WebFetch https://example.com" }],
  ["update_booking", { id: "B1" }, { kind: "other" }],
])("reads the shape of %s %j", (tool, input, shape) => {
  expect(readShape(tool, input)).toMatchObject(shape);
});

test.each([
  "sed -i 's/a/b/' a.ts",
  "perl -pi -e 's/a/b/' a.ts",
  "cat > a.py <<'EOF'\nprint(1)\nEOF",
  "echo x>>notes.md",
  "echo x | tee src/a.ts",
  "cat > /tmp/checkout/src/a.ts <<EOF\nx\nEOF",
  "python - <<EOF\nopen('a.py', 'w').write('x')\nEOF",
  "grep -rl a src | xargs sed -i s/a/b/",
  "sudo rm src/a.ts",
  "git checkout -- a.ts",
  "git apply fix.patch",
  "npx prettier --write .",
  "npm install left-pad",
  "bash -c 'mv a.ts b.ts'",
])("takes %j for an edit", (command) => {
  expect(step("Bash", { command }).edited).toBe(true);
});

test.each([
  "sed -n 1,5p a.ts",
  "grep -i '>' a.ts",
  "git add -A && git commit -m 'a > b' && git push",
  "git commit -m \"$(cat <<'EOF'\nMove a -> b\n\nrm old.ts\nEOF\n)\"",
  "git checkout -b fix",
  "git stash list",
  "npm test > /dev/null 2>&1",
  "npm test &>/tmp/out",
  "npm test 2>&1 | tee test.log",
  "pytest > results.txt",
  "cat > /tmp/try.py <<EOF\nx\nEOF",
  "python - <<EOF\nprint(2 > 1)\nEOF",
  "rm -rf node_modules dist && npm ci",
  "cargo fmt --check",
  "ls # > a.ts",
])("does not take %j for an edit", (command) => {
  expect(step("Bash", { command }).edited).toBe(false);
});

test.each([
  ["an edit tool with no input", step("Edit", undefined), true],
  ["an edit tool with only a path", step("write_file", "a.ts"), true],
  ["an edit to a file named after failure", step("Edit", { file_path: "failed.ts" }, "Updated failed.ts"), true],
  ["an edit followed by a red check", step("Bash", "sed -i s/a/b/ a.py && pytest", "1 failed", false), true],
  ["a failed edit", step("Edit", { file_path: "a.ts" }, "String not found", false), false],
  ["an edit refused in words alone", step("edit", "a.py", "Your change was not applied", true), false],
  ["a to-do list", step("TodoWrite", { todos: [{ content: "a" }] }), false],
  ["input to a process", step("write_stdin", { chars: "y" }), false],
])("knows whether the work changed after %s", (_name, read, edited) => {
  expect(read.edited).toBe(edited);
});

test.each([
  [
    "a traceback",
    step("bash", "python a.py", "Traceback (most recent call last):\n  a()\nKeyError: 'a'"),
    "KeyError: 'a'",
  ],
  ["stderr", step("bash", "x", { stdout: "", stderr: "sh: x: command not found" }), "sh: x: command not found"],
  ["an exit code in JSON text", step("sh", "x", '{"output":"no luck","metadata":{"exit_code":2}}'), "no luck"],
  ["an exit code in the text", step("sh", "x", "Process exited with code 1\nno luck", true), "no luck"],
  ["content blocks", step("api", {}, { content: [{ type: "text", text: "No quota" }], isError: true }), "No quota"],
  [
    "coloured text",
    step("sh", "cargo build", "\u001b[31merror[E0308]\u001b[0m: bad types\r\n"),
    "error[E0308]: bad types",
  ],
  ["a missing file", step("sh", "cat a", "cat: a: No such file or directory"), "cat: a: No such file or directory"],
])("reads a failure from %s", (_name, read, line) => {
  expect(read).toMatchObject({ failed: true, failure: { line } });
});

test.each([
  ["a file that starts with an error", step("read", { path: "a.log" }, "Error: disk full", true)],
  ["a file of JSON with an error in it", step("read", { path: "a.json" }, '{"error": "disk full"}', true)],
  ["a log of failing tests", step("sh", "cat old.log", "FAILED test_a\n1 failed")],
  ["a diff", step("sh", "git diff", "+ raise ValueError('no')\nValueError: no")],
  ["an edit that shows its code", step("edit", "a.py", "Saved a.py\n1: raise Error('3 failed')")],
  ["a count of no failures", step("sh", "npm test", "12 passed, 0 failed, 1 xfailed")],
  ["an echoed command", step("sh", "./find 'Error: 2 failed'", "./find 'Error: 2 failed'\r\nfine")],
  ["an error field that is empty", step("api", {}, { error: null, rows: 3 })],
])("reads no failure from %s", (_name, read) => {
  expect(read.failed).toBe(false);
});

test("keeps apart structured results that share their message", () => {
  const key = (rows: number) => step("api", {}, { message: "ok", rows }).resultKey;
  expect(key(1)).not.toBe(key(2));
});

test("gives a short label for any JSON at all", () => {
  const tool = fc.constantFrom("bash", "edit", "search", "other");
  const input = fc.oneof(fc.jsonValue(), fc.record({ command: fc.jsonValue(), path: fc.jsonValue() }));
  fc.assert(
    fc.property(tool, input, fc.jsonValue(), (...call) => step(...call).label.length <= 120),
    { seed },
  );
});

test.each([
  ["mcp__db__insert_row", { table: "users", values: { name: "a" } }],
  ["mcp__wiki__edit_page", { id: 7, title: "Plans" }],
  ["append_record", { id: 7 }],
])("takes %s for no edit", (tool, input) => {
  expect(step(tool, input).edited).toBe(false);
});

test("takes the harness's word over a guess, and still reads a command", () => {
  expect(readShape("frobnicate", {}, { kind: "edit", path: "a.ts" })).toMatchObject({ writes: true, path: "a.ts" });
  expect(readShape("write", { path: "a", content: "b" }, { kind: "other" })).toMatchObject({ writes: false });
  expect(readShape("look", {}, { kind: "search" })).toMatchObject({ kind: "read", searches: true });
  expect(readShape("Bash", { command: "sed -i s/a/b/ a.ts" }, { kind: "run" })).toMatchObject({ writes: true });
  expect(step("mcp__files__write_file", { path: "a.ts", content: "b" }).edited).toBe(true);
});

test.each([
  ["go test -v -tags integration ./cart/... -run TestTax", "go test -v -tags integration ./cart/... -run TestTax"],
  ["git commit --no-verify -m \"$(cat <<'EOF'\nAdd tax\nEOF\n)\"", "git commit --no-verify -m …"],
  ["python - <<EOF\nprint(1)\nEOF", "python - …"],
  ["# Try again\ncd /srv/shop && make \\\n  all", "make all"],
  ["diff /srv/shop/a.ts /srv/shop-old/a.ts /x/srv/shop/b /srv/shop", "diff a.ts /srv/shop-old/a.ts /x/srv/shop/b ."],
])("shows %j as %j", (command, label) => {
  const call = { ref, tool: "Bash", input: { command }, output: "", ok: true, exitCode: 0, durationMs: 1 };
  expect(readStep({ ...call, folder: "/srv/shop" }).label).toBe(label);
});
