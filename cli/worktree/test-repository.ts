import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";

/** For tests: a home of its own, so that neither this machine's git settings nor Loopwatch's are read or changed. */
export function temporaryHome(): string {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "loopwatch-git-")));
  const settings = "[user]\nname=A\nemail=a@example.com\n[init]\ndefaultBranch=main\n[protocol]\nallow=always\n";
  fs.writeFileSync(join(home, "gitconfig"), `${settings}[maintenance]\nauto=false\n`);
  vi.stubEnv("GIT_CONFIG_GLOBAL", join(home, "gitconfig"));
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  vi.stubEnv("XDG_STATE_HOME", join(home, "state"));
  vi.stubEnv("XDG_CONFIG_HOME", join(home, "config"));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    fs.rmSync(home, { recursive: true, force: true });
  });
  return home;
}

export function folderAt(root: string) {
  fs.mkdirSync(root, { recursive: true });
  const sh = (script: string) => execFileSync("sh", ["-ec", script], { cwd: root, encoding: "utf8", stdio: "pipe" });
  const write = (files: Record<string, string | Buffer>) => {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(root, name)), { recursive: true });
      fs.writeFileSync(join(root, name), content);
    }
  };
  return { root, sh, write };
}

/** A repository whose first commit has these files. */
export function repositoryWith(files: Record<string, string | Buffer>, root = join(temporaryHome(), "repository")) {
  const folder = folderAt(root);
  folder.write(files);
  folder.sh("git init -q --template=; git add -A; git commit -q --allow-empty -m first");
  return folder;
}
