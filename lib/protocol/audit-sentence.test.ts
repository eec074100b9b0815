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
  ["directive.sent", "person:1", null, "A former member sent a directive."],
  ["run.finished", "server", null, "Loopwatch recorded the end of a run."],
])("%s by %s reads as a sentence", (action, actor, detail, sentence) => {
  expect(auditSentence({ action, actor, detail })).toBe(sentence);
});
