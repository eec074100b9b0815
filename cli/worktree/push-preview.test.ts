import { expect, test } from "vitest";
import { previewPush } from "./push-preview";
import { repositoryWith } from "./test-repository";

const subjects = (...all: string[]) => all.map((subject) => ({ subject }));

test("shows what each kind of push would send, with the remote out of reach", async () => {
  const { root, sh } = repositoryWith({ "src/a": "a\n" });
  sh(`git init -q --bare ../remote; git remote add origin ../remote
    commit() { echo $1 > $1; git add $1; git commit -qm $1; }
    commit pushed; git push -qu origin main; rm -rf ../remote
    git switch -qc rewritten HEAD~; commit instead; git switch -q main; commit one; commit two; echo left > left`);
  const preview = async (command: string) => (await previewPush(root, command.split(" ")))?.preview;

  expect(await previewPush(root, ["git", "push"])).toMatchObject({
    preview: { remote: "origin", branch: "main", commits: subjects("two", "one"), commitCount: 2, uncommitted: 1 },
    patch: expect.stringContaining("+two\n"),
  });
  expect(await preview("git -C src push -o ci.skip -u origin HEAD~:refs/heads/new")).toMatchObject({
    branch: "new",
    commits: subjects("one"),
    files: [{ path: "one", status: "added" }],
  });
  for (const forced of ["git push -uf origin rewritten:main", "git push origin +rewritten:main"])
    expect(await preview(forced)).toMatchObject({ discards: 1, files: [{ path: "instead" }, { status: "deleted" }] });
  expect((await preview("git push origin rewritten:main"))?.caveat).toContain("refuse");
  expect((await preview("git push origin :main"))?.caveat).toBe("It deletes main from the remote.");
  expect((await preview("git push --all"))?.caveat).toContain("every branch");
  expect((await preview("git push https://me:hunter2@example.com/r.git"))?.remote).toBe("https://example.com/r.git");
  for (const other of ["git status", "git push origin no-such", "git -C nowhere push"])
    expect(await preview(other)).toBeUndefined();
});
