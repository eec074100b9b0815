import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { findSuspects } from "@/lib/core/changes/suspects";
import { exampleKey } from "@/tests/support/example-key";
import { seed } from "@/tests/support/seed";
import { followChanges, noteVisit } from "./moves";
import { markEnded, markResting, runWorkingIn } from "./presence";
import { pruneSnapshots } from "./prune";
import { beginSnapshots, type Changed, takeSnapshot } from "./snapshot";
import { worktreeFolder } from "./state";
import { folderAt, repositoryWith, temporaryHome } from "./test-repository";

const numbered = (name: string, count = 20) => Array.from({ length: count }, (_, at) => `${name} ${at + 1}\n`).join("");
const FILES = { "a.txt": numbered("a"), "b.txt": numbered("b"), "src/c.txt": numbered("c"), ".gitignore": "dist\n" };

async function begin(folder: string) {
  const key = randomUUID();
  expect(await beginSnapshots(key, folder)).toMatchObject({ kind: "unchanged" });
  return key;
}

async function changed(key: string) {
  const snapshot = await takeSnapshot(key);
  expect(snapshot).toMatchObject({ kind: "changed" });
  return snapshot as Changed;
}

const summary = ({ event }: Changed) =>
  event.files?.map((f) => `${f.path} ${f.omitted ?? `+${f.added} -${f.removed}`}`);

function contentsOf(folder: string, skip = "") {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return names.flatMap((name) => {
    const path = join(folder, name);
    const stat = fs.lstatSync(path);
    if (stat.isDirectory() || (skip && name.split("/").includes(skip))) return [];
    return [[name, stat.mode & 0o100, stat.isFile() ? fs.readFileSync(path, "latin1") : fs.readlinkSync(path)]];
  });
}

describe("against real git", () => {
  const name = fc.constantFrom(
    ...["a.txt", "b.txt", "src", "src/c.txt", "with space", 'q"uo\\te', "new\nline", "tab\t"].concat([
      "-dash",
      "ü/日本.md",
      ":(glob)*",
    ]),
  );
  const line = fc.constantFrom(
    "one\n",
    "two\r\n",
    "-- three\n",
    "diff --git a/x b/x\n",
    "@@ -1 +1 @@\n",
    "é\rdiff --git ",
    "\n",
  );
  const step = fc.oneof(
    { weight: 3, arbitrary: fc.record({ write: name, text: fc.array(line).map((lines) => lines.join("")) }) },
    fc.record({ remove: name }),
    fc.record({ move: name, to: name }),
    fc.record({ link: name }),
    fc.record({ makeExecutable: name }),
    fc.record({
      git: fc.constantFrom("add -A", "add -N .", "commit -qam x --allow-empty", "update-index --split-index"),
    }),
  );

  function play(repository, steps) {
    const at = (path: string) => join(repository.root, path);
    const clear = (path: string) => {
      if (!fs.lstatSync(dirname(at(path)), { throwIfNoEntry: false })?.isDirectory())
        fs.rmSync(dirname(at(path)), { force: true });
      fs.mkdirSync(dirname(at(path)), { recursive: true });
      fs.rmSync(at(path), { recursive: true, force: true });
      return at(path);
    };
    const isFile = (path: string) => fs.existsSync(at(path)) && fs.lstatSync(at(path)).isFile();
    for (const one of steps) {
      if (one.git) repository.sh(`git ${one.git}`);
      else if (one.write) fs.writeFileSync(clear(one.write), one.text);
      else if (one.remove) clear(one.remove);
      else if (one.link) fs.symlinkSync("nowhere", clear(one.link));
      else if (one.makeExecutable && isFile(one.makeExecutable)) fs.chmodSync(at(one.makeExecutable), 0o755);
      else if (one.move && isFile(one.move)) {
        fs.renameSync(at(one.move), at("moving"));
        fs.renameSync(at("moving"), clear(one.to));
      }
    }
  }

  test("the patch leads from the files at the start to the files now, and the repository is left alone", async () => {
    const home = temporaryHome();
    const steps = fc.array(step, { maxLength: 8 });
    const property = fc.asyncProperty(steps, steps, async (before, during) => {
      const repository = repositoryWith(FILES, join(home, randomUUID()));
      play(repository, before);
      const copy = folderAt(`${repository.root}-copy`);
      repository.sh(`cp -a . ${copy.root}`);
      const key = await begin(repository.root);
      play(repository, during);
      const untouched = contentsOf(repository.root);
      const snapshot = await takeSnapshot(key);
      expect(contentsOf(repository.root)).toEqual(untouched);
      expect(snapshot).toMatchObject({ tree: repository.sh("git add -A; git write-tree").trim() });
      if (snapshot?.kind === "changed") {
        fs.writeFileSync(join(home, "patch"), snapshot.patch ?? "");
        copy.sh(`git add -A; git apply --index --whitespace=nowarn ${home}/patch`);
      }
      expect(contentsOf(copy.root, ".git")).toEqual(contentsOf(repository.root, ".git"));
      expect(await takeSnapshot(key)).toMatchObject({ kind: "unchanged", event: null });
    });
    await fc.assert(property, { seed, numRuns: Number(process.env.LOOPWATCH_TEST_RUNS) || 15 });
  });
});

describe("the diff is the run's own", () => {
  const OWN = "sed -i.bak 's/^a 2$/mine/' a.txt; rm a.txt.bak; git commit -qm mine a.txt";
  test.each([
    ["a pull", `git pull -q --ff-only; ${OWN}`],
    ["a merge", `${OWN}; git pull -q --no-rebase --no-edit`],
    ["a merge that is not committed", `${OWN}; git pull -q --no-rebase --no-commit`],
    ["a rebase", `${OWN}; git pull -q --rebase --autostash`],
    ["a rebase and a push", `${OWN}; git fetch -q; git rebase -q --autostash origin/main; git push -q`],
    ["a switch of branch", `git fetch -q; git switch -q other; ${OWN}`],
    ["a switch there and back", `${OWN}; git fetch -q; git switch -q other; git switch -q main`],
    [
      "a pull on top of its own push",
      `git pull -q; ${OWN}; git push -q; (cd ../them; git pull -q; echo more >> up.txt; git commit -qam more; git push -q); git pull -q`,
    ],
    ["a merge from a subagent's worktree", `git worktree add -q ../sub -b sub; (cd ../sub; ${OWN}); git merge -q sub`],
    ["a merge of a remote branch", `${OWN}; git fetch -q; git merge -q --no-edit origin/other`],
    ["a rebase with no reflog", `${OWN}; git pull -q --rebase --autostash; rm -r .git/logs`],
  ])("after %s", async (_name, script) => {
    const them = repositoryWith(FILES, join(temporaryHome(), "them"));
    them.sh(`git clone -q --bare . ../remote; git clone -q ../remote ../mine; git remote add origin ../remote
      git switch -qc other; echo other > other.txt; git add -A; git commit -qm other; git switch -q main
      echo theirs >> a.txt; echo up > up.txt; git add -A; git commit -qm up; git push -qu origin main other`);
    const mine = folderAt(join(them.root, "../mine"));
    mine.sh("echo dirty >> b.txt; echo dirty > notes.txt");
    const key = await begin(join(mine.root, "src"));
    mine.sh(`${script}; echo new > new.txt; mkdir dist; echo built > dist/x`);
    expect(summary(await changed(key))).toEqual(["a.txt +1 -1", "new.txt +1 -0"]);
  });

  test.each([
    ["rebased", "git rebase -q upstream", ["new.txt +1 -0"]],
    ["amended", "echo more >> b.txt; git commit -qa --amend -m again", ["b.txt +1 -0", "new.txt +1 -0"]],
    ["dropped", "git reset -q --hard HEAD~", ["b.txt +0 -1", "new.txt +1 -0"]],
  ])("when a commit from before the run is %s", async (_name, script, files) => {
    const { root, sh } = repositoryWith(FILES);
    sh(`git switch -qc upstream; echo up >> a.txt; git commit -qam up
      git switch -q main; echo earlier >> b.txt; git commit -qam earlier`);
    const key = await begin(root);
    sh(`${script}; echo new > new.txt`);
    expect(summary(await changed(key))).toEqual(files);
  });

  test("of a file that was dirty, only the run's lines; and one that it now ignores is not deleted", async () => {
    const { root, sh } = repositoryWith(FILES);
    sh("echo before >> a.txt; echo private > notes");
    const key = await begin(root);
    sh("echo during >> a.txt; echo notes >> .gitignore; git mv b.txt moved.txt");
    const snapshot = await changed(key);
    expect(summary(snapshot)).toEqual([".gitignore +1 -0", "a.txt +1 -0", "moved.txt +0 -0"]);
    expect(snapshot.event.files?.[2]).toMatchObject({ status: "renamed", from: "b.txt" });
  });

  test("committing changes nothing, and undoing the work empties the list", async () => {
    const { root, sh } = repositoryWith(FILES);
    const key = await begin(root);
    sh("echo new > new.txt");
    await changed(key);
    sh("git add -A; git commit -qm new");
    expect(await takeSnapshot(key)).toMatchObject({ kind: "unchanged" });
    sh("rm new.txt");
    expect(await changed(key)).toMatchObject({ event: { files: [] }, patch: null });
  });
});

/** Dates the run's start so that all files so far are well before it, and none that is written afterwards. */
async function beginLater(folder: string) {
  await new Promise((done) => setTimeout(done, 30));
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 1985);
  await beginSnapshots("run", folder).finally(() => clock.mockRestore());
  return "run";
}

describe("a new project", () => {
  test.each([
    ["with no commit", "git init -q", "true"],
    ["with its first commit", "git init -q", "git add -A; git commit -qm first"],
    ["that pulls its first commit", "git init -q", "git pull -q ../them"],
    ["that the run puts in git", "true", "git init -q"],
    ["that the run puts in git and commits", "true", "git init -q; git add -A; git commit -qm first"],
    ["that the run puts in git and pulls into", "true", "git init -q; git pull -q ../them"],
  ])("%s shows what the run wrote", async (_name, before, during) => {
    const them = repositoryWith(FILES, join(temporaryHome(), "them"));
    const { root, sh } = folderAt(join(them.root, "../new"));
    sh(`echo spec > SPEC.md; ${before}`);
    const key = await beginLater(root);
    sh(`echo one > early.txt; ${during}; echo two > late.txt`);
    expect(summary(await changed(key))).toEqual(["early.txt +1 -0", "late.txt +1 -0"]);
    expect(await takeSnapshot(key)).toMatchObject({ kind: "unchanged" });
  });

  test("in a folder below has what the run wrote before it went there", async () => {
    const { root, sh } = folderAt(join(temporaryHome(), "projects"));
    await beginSnapshots("run", root);
    sh("sleep 0.03; mkdir app; cd app; echo one > early.txt; git init -q; git add -A; git commit -qm first");
    await noteVisit("run", join(root, "app"));
    await followChanges("run", [root, join(root, "app")]);
    expect(summary(await changed("run"))).toEqual(["early.txt +1 -0"]);
  });
});

test("work on a branch that the run has left is said to be missing, until it is merged", async () => {
  const { root, sh } = repositoryWith(FILES);
  const key = await begin(root);
  sh("git switch -qc fix; echo x >> a.txt; git commit -qam fix; git switch -q main");
  expect(await changed(key)).toMatchObject({ event: { files: [] }, leftOut: expect.stringContaining("to fix and") });
  expect(await takeSnapshot(key)).toMatchObject({ kind: "unchanged" });
  sh("git merge -q fix");
  expect(await changed(key)).toMatchObject({ event: { files: [{ path: "a.txt" }] }, leftOut: undefined });
});

test.each([
  ["test_tax.py", "class TestTax:\n    def test_rounds(self):\n", "        assert tax(1) == 2\n", "test_rounds"],
  ["tax.test.ts", 'describe("tax", () => {\n  it("rounds", () => {\n', "        expect(tax(1)).toBe(2);\n", "rounds"],
  ["tax.rs", "mod tests {\n    #[test]\n    fn rounds() {\n", "        assert_eq!(tax(1), 2);\n", "rounds"],
])("in %s, an assertion lost far below its title is known to be that test's", async (file, title, assertion, test) => {
  const opening = title + numbered("        step", 9);
  const { root, write } = repositoryWith({ [file]: opening + assertion });
  const key = await begin(root);
  write({ [file]: opening });
  expect(findSuspects((await changed(key)).patch ?? "")).toMatchObject([{ kind: "assertions_removed", test }]);
});

describe("the user's git", () => {
  test.each(["--assume-unchanged", "--skip-worktree"])("a file marked %s is seen, and stays marked", async (flag) => {
    const { root, sh } = repositoryWith(FILES);
    sh(`git update-index ${flag} a.txt; echo local >> a.txt`);
    const key = await begin(root);
    sh("echo during >> a.txt");
    expect(summary(await changed(key))).toEqual(["a.txt +1 -0"]);
    expect(sh("git status --porcelain")).toBe("");
  });

  test("settings, variables, hooks and a stale lock change nothing and start nothing", async () => {
    const { root, sh, write } = repositoryWith({
      ...FILES,
      ".gitattributes": "*.txt diff=x\nb.txt linguist-generated\n",
    });
    write({ ".git/hooks/post-index-change": `#!/bin/sh\ntouch ${root}/../started\n` });
    sh(`chmod +x .git/hooks/*; for key in core.fsmonitor diff.external diff.x.textconv; do git config $key "$PWD/.git/hooks/post-index-change"; done
      for key in diff.noprefix diff.suppressBlankEmpty core.autocrlf core.safecrlf; do git config $key true; done
      git config color.ui always; git config status.showUntrackedFiles no; touch .git/index.lock`);
    for (const name of ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"]) vi.stubEnv(name, join(root, "elsewhere"));
    vi.stubEnv("GIT_DIFF_OPTS", "-u0");
    const key = await begin(root);
    write({ "b.txt": `${numbered("b")}last\n`.replaceAll("\n", "\r\n"), "new.txt": "new\n" });
    const snapshot = await changed(key);
    expect(snapshot.event.files).toMatchObject([
      { path: "b.txt", added: 1, removed: 0, generated: true },
      { path: "new.txt" },
    ]);
    expect(snapshot.patch).toContain("+++ b/b.txt\n@@ -18,3 +18,4 @@\n b 18\n");
    expect(fs.existsSync(join(root, "../started"))).toBe(false);
  });

  test("a clean filter still hides what it encrypts", async () => {
    const { root, sh } = repositoryWith({ ".gitattributes": "vault filter=crypt\n" });
    sh("git config filter.crypt.clean 'tr a-z n-za-m'");
    const key = await begin(root);
    sh("echo hello > vault");
    expect((await changed(key)).patch).toContain("+uryyb");
  });

  test("a sparse checkout's missing files are not deleted", async () => {
    const { root, sh } = repositoryWith({ ...FILES, "docs/d.txt": "d\n" });
    const key = await begin(root);
    sh("git sparse-checkout set --sparse-index src; echo x >> src/c.txt");
    const untouched = contentsOf(root);
    expect(summary(await changed(key))).toEqual(["src/c.txt +1 -0"]);
    expect(contentsOf(root)).toEqual(untouched);
  });

  test("an edit in a submodule or a nested repository changes the tree, and a nested worktree does not", async () => {
    const { root, sh } = repositoryWith(FILES);
    repositoryWith({ "lib.txt": "one\n" }, join(root, "../library"));
    sh("git submodule -q add ../library; git commit -qm library");
    const key = await begin(root);
    sh("git worktree add -q trees/other; echo x >> trees/other/a.txt");
    expect(await takeSnapshot(key)).toMatchObject({ kind: "unchanged" });
    sh("echo two >> library/lib.txt; git init -q nested; echo x > nested/x");
    const untouched = contentsOf(root);
    const first = await changed(key);
    expect(contentsOf(root)).toEqual(untouched);
    expect(summary(first)).toEqual(["library +1 -1", "nested +1 -0"]);
    expect(first.patch).toContain("+Subproject with uncommitted changes\n");
    sh("cd library; echo three >> lib.txt");
    await changed(key);
    const commit = sh("cd library; git commit -qam more; git rev-parse HEAD");
    expect((await changed(key)).patch).toContain(`+Subproject commit ${commit}`);
  });

  test("a linked worktree is snapshotted by itself, and survives a gc of what was staged", async () => {
    const { root, sh } = repositoryWith(FILES);
    sh("git worktree add -q ../linked");
    const linked = folderAt(join(root, "../linked"));
    linked.sh("echo staged >> a.txt; git add a.txt");
    const key = await begin(linked.root);
    sh("echo main >> b.txt");
    linked.sh("echo during >> a.txt; git commit -qam x; git gc -q --prune=now");
    expect(summary(await changed(key))).toEqual(["a.txt +1 -0"]);
  });
});

describe("what leaves the machine", () => {
  test("binary, sensitive and large files are only named", async () => {
    const { root, write, sh } = repositoryWith({ ".env": numbered("PLAIN=hunter") });
    const key = await begin(root);
    sh("mv .env settings");
    write({ "big.txt": "x\n".repeat(600_000), huge: Buffer.alloc(17 << 20), "image.png": Buffer.from([137, 0, 1]) });
    write({ "app/.env.local": "A=hunter\n", ".env.example": "A=\n" });
    const snapshot = await changed(key);
    expect(summary(snapshot)).toEqual([
      ".env.example +1 -0",
      "app/.env.local sensitive",
      "big.txt too_large",
      "huge too_large",
      "image.png binary",
      "settings sensitive",
    ]);
    expect(snapshot.patch?.match(/^diff .*/gm)).toEqual(["diff --git a/.env.example b/.env.example"]);
    expect(snapshot.event.truncated).toBe(true);
  });

  test("so are copies of sensitive files, and what was ignored until the run changed .gitignore", async () => {
    const { root, sh, write } = repositoryWith({ ".gitignore": "local.json\n" });
    write({ "local.json": "hunter\n" });
    const key = await beginLater(root);
    const copies = [".env~", ".npmrc.bak", "prod.env.orig", "secrets.prod.yaml"];
    write(Object.fromEntries(copies.map((name) => [name, "hunter\n"])));
    sh("echo dist > .gitignore; echo new > new.txt");
    const { patch, event } = await changed(key);
    expect(event.files).toHaveLength(7);
    expect(patch?.match(/^\+\w.*/gm)).toEqual(["+dist", "+new"]);
  });

  test("secrets are masked line for line, even where their context is outside the hunk", async () => {
    const body = exampleKey(1218).match(/.{40}/g) ?? [];
    const pem = (lines: string[]) =>
      `-----BEGIN ${"PRIVATE"} KEY-----\n${lines.join("\n")}\n-----END ${"PRIVATE"} KEY-----\n`;
    const manifest = `kind: Secret\ndata:\n${numbered("  k", 9).replace(/ (\d)/g, "$1: dmFsdWUx")}`;
    const token = `ghp_${"aB3dE6gH9".repeat(4)}`;
    const { root, write, sh } = repositoryWith({
      "key.txt": pem(body),
      "k8s.yaml": manifest,
      "a.txt": `key ${token}\n${"\n".repeat(9)}`,
    });
    const key = await begin(root);
    write({
      "key.txt": pem(body.toSpliced(20, 1)),
      "k8s.yaml": `${manifest}  db: aHVudGVyMg==\n`,
      "new.txt": `${token}\n`,
    });
    sh("echo last >> a.txt");
    const { patch } = await changed(key);
    for (const secret of [...body.slice(17, 24).map((line) => line.slice(1)), "aHVudGVyMg", "dmFsdWUx", token])
      expect(patch).not.toContain(secret);
    write({ "../patch": patch ?? "" });
    expect(sh("git apply --numstat ../patch")).toBe("1\t0\ta.txt\n1\t0\tk8s.yaml\n0\t1\tkey.txt\n1\t0\tnew.txt\n");
  });

  test("LOOPWATCH_DIFFS=0 sends names and counts", async () => {
    const { root, sh } = repositoryWith({ "go.mod": "" });
    vi.stubEnv("LOOPWATCH_DIFFS", "0");
    const key = await begin(root);
    sh("echo x > x");
    const suggestedCheck = { name: "tests", command: "go test ./..." };
    const files = [{ path: "x", added: 1, omitted: "diffs_off" }];
    expect(await changed(key)).toMatchObject({ patch: null, event: { files, suggestedCheck } });
  });
});

describe("a blind spot is stated once", () => {
  test.each([
    ["true", {}, "The folder is not in a git repository."],
    ["git init -q", { PATH: "/nowhere" }, "Git is not installed, or is not on the PATH."],
    [
      "git init -q; git commit -qm x --allow-empty; mkdir deps; cd deps; seq 10001 | xargs touch",
      {},
      "Too much is neither committed nor ignored. The most files are in deps.",
    ],
  ])("%s %j", async (script, env, reason) => {
    const { root, sh } = folderAt(join(temporaryHome(), "folder"));
    sh(script);
    for (const [name, value] of Object.entries<string>(env)) vi.stubEnv(name, value);
    expect(await beginSnapshots("run", root)).toMatchObject({ event: { type: "snapshot.skipped", reason } });
    expect(await takeSnapshot("run")).toEqual({ kind: "skipped", reason, event: null });
  });

  test("after a timeout the next snapshot is sent", async () => {
    const { root, sh } = repositoryWith({ ".gitattributes": "slow filter=slow\n" });
    const key = await begin(root);
    sh("git config filter.slow.clean 'while test -e slow; do sleep 0.1; done'; echo x > slow");
    expect(await takeSnapshot(key, { timeoutMs: 300 })).toMatchObject({
      reason: "Git took too long to read the files.",
    });
    sh("rm slow");
    expect(await changed(key)).toMatchObject({ event: { files: [] } });
  });
});

test("runs in one worktree name each other, but not one that had ended before", async () => {
  const { root, sh } = repositoryWith(FILES);
  markEnded(await begin(root));
  const [first, second] = [await begin(root), await begin(root)];
  sh("echo x > x");
  markResting(second);
  expect(runWorkingIn(root)).toBe(first);
  expect((await changed(first)).event.sharedWith).toEqual([second]);
  markEnded(first);
  expect((await changed(second)).event.sharedWith).toEqual([first]);
  markEnded(second);
  expect(runWorkingIn(root)).toBeUndefined();
});

test("a run's objects are kept while it may go on, and pruned after a month", async () => {
  const { root, sh } = repositoryWith(FILES);
  sh("echo before > x");
  const key = await begin(root);
  const inDays = (days: number) => Date.now() + days * 86_400_000;
  pruneSnapshots(inDays(20));
  sh("echo during >> x");
  expect(summary(await changed(key))).toEqual(["x +1 -0"]);
  pruneSnapshots(inDays(31));
  expect([fs.existsSync(worktreeFolder(root)), await takeSnapshot(key)]).toEqual([false, null]);
});
