import { expect, test } from "vitest";
import { approval } from "@/lib/harnesses/shared/hooks/prompts";
import { linesShown } from "./action";
import { relativePath, shortenPaths } from "./paths";
import { requestAction, requestHeading } from "./said-once";

function shown(input: object, more = {}) {
  const request = { ...approval("Bash", input, { editable: false }), ...more };
  const action = requestAction(request, "/home/ada/shop");
  return [requestHeading(request, action), ...linesShown(action)];
}

test("a command and its description are each said once, and nothing else is left out", () => {
  const input = { command: "npm  install\ndate-fns", description: "Install it", timeout: 5 };
  expect(shown(input)).toEqual(["Run this command?", "npm  install", "date-fns", "timeout 5"]);
  expect(shown({ command: "x".repeat(300) })[0]).toBe("Run this command?");
  expect(shown(input, { title: "Run “ls”?", context: "Other words" })).toEqual(
    expect.arrayContaining(["Run “ls”?", "description Install it"]),
  );
  expect(shown({ file_path: "/home/ada/shop/a.ts", content: "b" })).toContain("a.ts");
});

test.each(["/home/ada/shop-old/a", "/home/ada/shop/../.ssh/id", "/tmp/shop/a", "/home/ada/shop//etc/passwd"])(
  "%s is not shown as a file of the worktree",
  (path) => expect(relativePath(path, "/home/ada/shop")).toBe(path),
);

test.each([
  [{ folder: "/w/fix", repo: "shop" }, "cat /w/fix/a.ts /home/shop/b.ts", "cat a.ts /home/shop/b.ts"],
  [{ repo: "shop" }, 'cd /home/ada/shop && cat "/home/ada/shop/src/shop/a.ts"', 'cd . && cat "src/shop/a.ts"'],
  [{ repo: "shop" }, "curl https://example.com/shop/a /etc/hosts", "curl https://example.com/shop/a /etc/hosts"],
])("paths in a past step of %j are shortened", (run, text, short) => expect(shortenPaths(text, run)).toBe(short));
