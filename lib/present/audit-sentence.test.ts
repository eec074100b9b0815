import { expect, test } from "vitest";
import { auditSentence } from "./audit-sentence";

const by = { name: "Reviewer" };

test.each([
  ["directive.sent", "person:1", { by, run: "fix", kind: "stop" }, "Reviewer told the run “fix” to stop."],
  [
    "request.decided",
    "rule:1",
    { by: { name: "Tests" }, decision: { outcome: "approved" }, shown: { request: { title: "npm test" } } },
    "The rule “Tests” approved “npm test”.",
  ],
  [
    "project.changed",
    "person:1",
    { by, project: "shop", before: { limits: {}, retentionDays: 0 }, after: { limits: {}, retentionDays: 9 } },
    "Reviewer changed the retention period of shop.",
  ],
  ["host.changed", "person:1", { by, hosts: ["laptop"], away: true }, "Reviewer switched Away on for laptop."],
  ["rule.revoked", "person:1", { by, name: "Tests" }, "Reviewer revoked the rule “Tests”."],
  ["backup.restored", "server", {}, "Loopwatch restored a backup."],
  ["host.removed", "person:1", { by, name: "laptop" }, "Reviewer removed the machine “laptop”."],
  ["limits.changed", "person:1", null, "A former member changed the limits of a run."],
  ["request.expired", "server", null, "Loopwatch closed a request that had expired unanswered."],
  ["settings.changed", "person:1", { by }, "Reviewer changed the settings."],
  ["key.rotation_due", "server", {}, "Loopwatch did something that is recorded as “key rotation due”."],
  ["directive.sent", "person:1", null, "A former member sent a directive."],
  ["run.finished", "server", null, "Loopwatch recorded the end of a run."],
])("%s by %s reads as a sentence", (action, actor, detail, sentence) => {
  expect(auditSentence({ action, actor, detail })).toBe(sentence);
});

test.each([
  ["limits.changed", { run: "7f3a" }, "changed the limits of the run “Fix login”"],
  ["directive.sent", { run: "7f3a", kind: "pause" }, "told the run “Fix login” to pause"],
  ["finding.dismissed", { summary: "Silent" }, "dismissed the finding “Silent” in the run “Fix login”"],
  [
    "request.expired",
    { title: "Push?" },
    "closed the request “Push?” in the run “Fix login”, which had expired unanswered",
  ],
  ["request.withdrawn", { title: "Push?" }, "recorded that the request “Push?” in the run “Fix login” was withdrawn"],
  ["run.archived", {}, "archived the run “Fix login”"],
])("%s names its run by title", (action, detail, phrase) => {
  expect(auditSentence({ action, actor: "server", detail }, { runTitle: "Fix login" })).toBe(`Loopwatch ${phrase}.`);
});
