import { expect, test } from "vitest";
import { effectsOf, pushIn } from "./commands";

test.each([
  [
    "git push -u origin main 2>&1 | tail",
    { words: ["git", "push", "-u", "origin", "main"], folders: [], caveat: undefined },
  ],
  [
    "cd api && git status && nice git -C web push",
    { words: ["git", "-C", "web", "push"], folders: ["api"], caveat: undefined },
  ],
  ["bash -c 'git add . && git commit -m x && git push'", { caveat: expect.stringContaining("commits first") }],
  ["git switch main && git push", { caveat: expect.stringContaining("may change what is pushed") }],
  ["git push origin && git push mirror", { caveat: expect.stringContaining("more than once") }],
  ['cd "$OTHER" && git push', { folders: null }],
  ["GIT_DIR=other git push", { folders: null }],
])("the push in %s", (command, expected) => {
  expect(pushIn(command)).toMatchObject(expected);
});

test.each(["git push --dry-run", "git commit -m 'git push'", "git stash push", "ls"])(
  "%s pushes nothing",
  (command) => {
    expect(pushIn(command)).toBeUndefined();
  },
);

test.each([
  ["timeout 60 git push", "git push"],
  ["timeout -s KILL 60 git push", "git push"],
  ["bash -c 'git push'", "git push"],
  ["sudo -u deploy sh -c 'nice npm publish'", "npm publish"],
  ["uv run twine upload dist", "twine upload dist"],
  ["uvx twine upload dist", "twine upload dist"],
  ["python3 -m twine upload dist", "twine upload dist"],
])("%s is an effect", (command, ran) => {
  expect(effectsOf(command, "", true)).toEqual([{ summary: `Ran “${ran}”` }]);
});
