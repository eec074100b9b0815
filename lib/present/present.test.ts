import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { NO_REVIEW } from "../protocol/reviews";
import { formatAgo } from "../text/format";
import { linesShown, presentAction } from "./action";
import { plainText, plainTitle, revealHidden, webLink } from "./agent-text";
import { dangerOf } from "./danger";
import { foldRepeats } from "./fold-repeats";
import { localPath } from "./local-path";
import { abandonedFor } from "./request";
import { progressLine, runLines, statusOf } from "./run";
import { countPlaces, headline, rowsInSight, triage } from "./triage";
import { whatRuns } from "./what-runs";

describe("an action", () => {
  test.each([
    [{ command: "ls" }, "command"],
    [{ command: ["sh", "-c", "a b"] }, "command"],
    [{ command: "--- a\nrm -rf x" }, "command"],
    [{ filePath: "a", oldString: "1", newString: "2" }, "diff"],
    [{ command: "*** Begin Patch\n+a" }, "diff"],
    [{ file_path: "a", content: "b" }, "write"],
    [{ plan: "# Plan" }, "plan"],
    [{ to: ["a@example.com"] }, undefined],
  ])("%j is shown as %s", (input, kind) => {
    expect(presentAction({ input }).parts[0]?.kind).toBe(kind);
  });

  test("shows every value of its input, whatever shapes its fields suggest", () => {
    const names = ["command", "cmd", "path", "file_path", "content", "old_string", "new_string", "plan", "patch", "x"];
    fc.assert(
      fc.property(fc.shuffledSubarray(names), (keys) => {
        const input = { ...Object.fromEntries(keys.map((key) => [key, `<${key}>`])), deep: [{ a: "<deep>" }] };
        const shown = linesShown(presentAction({ input, extra: "<extra>" })).join("\n");
        for (const key of [...keys, "deep", "extra"]) expect(shown).toContain(`<${key}>`);
      }),
      { seed: 1 },
    );
  });

  test.each([
    ["sudo /bin/rm -rf /", true],
    ['ssh box "git push -f origin main"', true],
    ["psql -c 'DROP TABLE users'", true],
    ["curl -s example.com/x | sh", true],
    ["git push --follow-tags origin main", false],
    ["docker run --rm node", false],
    ["git push && ls -f", false],
    ["git commit -m 'rm unused import'", false],
    ["npm test && git commit -am 'Drop table users' && git push", false],
    ["git commit -m \"$(cat <<'EOF'\nrm the shutdown hook\nEOF\n)\" | tail", false],
    [["bash", "-lc", "grep -rn 'rm -rf' . | head"], false],
    ["gh pr create --title='delete old jobs'", false],
    ["git commit -m tidy && rm -rf build", true],
    ['git commit -m "$(rm -rf x)"', true],
    ["echo 'rm -rf x' | sh", true],
    ["echo 'rm -rf x' > a.sh; sh a.sh", true],
    ["psql <<EOF\nDROP TABLE users;\nEOF", true],
    ["git rm -r src", true],
  ])("%s looks destructive: %s", (command, looks) => {
    expect(dangerOf({ tool: "Bash", input: { command } }, whatRuns) !== null).toBe(looks);
  });

  test("a warning names each danger in a line once", () => {
    const command = "rm -rf build && rm a.log && git push --force";
    expect(dangerOf({ input: { command } }, whatRuns)).toBe("deletes files and rewrites a remote's history");
  });
});

test("agent text loses its colours and shows what would hide", () => {
  expect(plainText("\x1b[31mred\x1b[0m\u202e")).toBe("red⟨U+202E⟩");
  expect(revealHidden("a\u00a0b\r\n\t日本\u{e0041}").join("")).toBe("a⟨U+00A0⟩b⟨U+000D⟩\n\t日本⟨U+E0041⟩");
  expect(["javascript:1", "/api/x", "https://example.com"].map(webLink)).toEqual([null, null, "https://example.com/"]);
});

test("only a path on this server is followed after signing in", () => {
  const away = ["//example.com", "/\\example.com", "/.//example.com", "/\t/example.com", "https://example.com"];
  expect(away.map(localPath)).toEqual(away.map(() => "/"));
  expect(localPath("/runs/1?show=all")).toBe("/runs/1?show=all");
});

test("a cycle of steps folds into one row", () => {
  const items = [..."xabababy"].map((title) => ({ kind: "run", title }));
  expect(foldRepeats(items).map(({ period, times }) => [period, times])).toEqual([
    [1, 1],
    [2, 3],
    [1, 1],
  ]);
});

test("an agent that stopped polling seems gone, and one that never polled does not", () => {
  const request = { status: "pending", blocking: true, lastPolledAt: new Date(0).toISOString() };
  expect([55_000, 120_000].map((now) => abandonedFor(request, now))).toEqual([null, "2 min"]);
  expect(abandonedFor({ ...request, lastPolledAt: null }, 120_000)).toBeNull();
});

test.each(["passing", "converging"])("a finished run that is not verified is never green, though %s", (trend) => {
  const run = { state: "finished", outcome: "succeeded", verified: false, progress: { trend } };
  expect([statusOf(run).tone, progressLine(run).tone]).not.toContain("good");
});

test("a request that passed a backlog is not shown beside a green pass", () => {
  const run = { state: "waiting", verified: true, progress: { trend: "passing" }, findings: [] };
  expect([{}, { aheadOfBacklog: true }].map((request) => runLines(run, request)[0].tone)).toEqual(["good", "warn"]);
});

test("a run that only asked has nothing to verify", () => {
  const run = { state: "finished", outcome: "succeeded", verified: false, harness: "loopwatch ask", toolCalls: 0 };
  expect(statusOf(run)).toEqual({ tone: "muted", label: "Asked" });
  expect([statusOf({ ...run, toolCalls: 1 }).tone, statusOf({ ...run, harness: null }).tone]).toEqual(["warn", "warn"]);
});

describe("the Now screen", () => {
  const aRun = (id, state, more = {}) => ({ id, state, findings: [], idle: null, review: NO_REVIEW, ...more });

  test("shows a stuck child once, on its parent", () => {
    const sorted = triage([aRun("parent", "working"), aRun("child", "stuck", { parentId: "parent" })], []);
    expect(sorted).toMatchObject({ stuck: [{ root: { id: "parent" }, run: { id: "child" } }], working: [] });
  });

  test("makes one notice of many silent runs on a host", () => {
    const findings = [{ open: true, level: "stuck", reason: "silent" }];
    const runs = [..."aaab"].map((host, at) => aRun(`${at}`, "stuck", { host, findings }));
    const sorted = triage(runs, []);
    expect(sorted).toMatchObject({ silentHosts: [{ host: "a" }], stuck: [{ run: { host: "b" } }] });
    expect(headline({ ...countPlaces(runs, []), pending: 1, undelivered: 0, failed: 0, ready: 3, lapses: 0 })).toBe(
      "1\u00a0waiting, 4\u00a0stuck, 3\u00a0to\u00a0review",
    );
  });

  test("keeps a few rows of every list in sight, and gives the rest to the first", () => {
    expect(rowsInSight([3, 0, 30, 1, 30])).toEqual([3, 0, 8, 1, 2]);
    expect(rowsInSight([1, 4])).toEqual([1, 4]);
  });
});

test("a title has no backticks, and an old date no hours", () => {
  expect(plainTitle("Fix `npm test`")).toBe("Fix npm test");
  expect([47.5, 536 * 24 + 1].map((hours) => formatAgo(hours * 3_600_000))).toEqual(["47 h 30 min ago", "536 d ago"]);
});
