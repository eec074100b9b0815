import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { configPath, findConnection, repositoriesPath, writeConfig, writeRepository } from "./config";

const stored = { url: "http://127.0.0.1:1", token: "stored-token" };
const other = "http://127.0.0.1:2";
let home = "";

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "loopwatch-config-"));
  vi.stubEnv("XDG_CONFIG_HOME", home);
  vi.stubEnv("LOOPWATCH_URL", "");
  vi.stubEnv("LOOPWATCH_TOKEN", "");
  writeConfig(stored);
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true });
});

test("finds the server in a file that only its owner can read", () => {
  expect(findConnection()).toEqual(stored);
  expect(statSync(configPath()).mode & 0o777).toBe(0o600);
});

test("keeps the file's token from another URL, but not from its own with a slash", () => {
  vi.stubEnv("LOOPWATCH_URL", other);
  expect(() => findConnection()).toThrow(`no token for ${other}`);
  vi.stubEnv("LOOPWATCH_URL", `${stored.url}/`);
  expect(findConnection()).toEqual(stored);
});

test("keeps the environment's token from a URL given in code", () => {
  vi.stubEnv("LOOPWATCH_TOKEN", "from-environment");
  expect(() => findConnection({ url: other })).toThrow("no token");
  vi.stubEnv("LOOPWATCH_URL", "http://127.0.0.1:3");
  expect(() => findConnection({ url: other })).toThrow("no token");
  expect(findConnection()).toEqual({ url: "http://127.0.0.1:3", token: "from-environment" });
});

test("a repository's token holds in its subfolders and worktrees, and the nearest wins", () => {
  const at = (path) => join(realpathSync(home), path);
  for (const folder of ["shop/src", "shop/vendor/blog", "shop-2"]) mkdirSync(at(folder), { recursive: true });
  const git = (...args) =>
    execFileSync("git", ["-C", at("shop"), "-c", "user.name=A", "-c", "user.email=a@b", ...args]);
  git("init", "--quiet");
  git("commit", "--quiet", "--allow-empty", "-m", "First");
  git("worktree", "add", "--quiet", at("feature"));
  symlinkSync(at("shop/src"), at("link"));
  writeRepository(at("shop"), { url: other, token: "shop" });
  writeRepository(at("shop/vendor/blog"), { url: other, token: "blog" });
  const tokenIn = (folder) => findConnection({}, at(folder)).token;
  expect(["shop", "shop/src", "shop/deleted", "link", "feature"].map(tokenIn)).toEqual(Array(5).fill("shop"));
  expect(["shop/vendor/blog", "shop-2"].map(tokenIn)).toEqual(["blog", stored.token]);
  expect(statSync(repositoriesPath()).mode & 0o777).toBe(0o600);
  expect(findConnection({ url: stored.url }, at("shop"))).toEqual(stored);
  writeRepository(at("shop"), null);
  expect(["shop", "shop/vendor/blog"].map(tokenIn)).toEqual([stored.token, "blog"]);
});

test("names a broken file without quoting its token", () => {
  writeFileSync(configPath(), '{"token": secret}');
  expect(() => findConnection()).toThrow(`Cannot read ${configPath()}: it is not valid JSON.`);
});

test("says what a URL should look like", () => {
  expect(() => findConnection({ url: "localhost:4848", token: "t" })).toThrow("It should look like http://");
});
