import { expect, test } from "vitest";
import { replay } from "@/lib/core/fold/replay";
import { summarize } from "@/lib/core/fold/summary";
import { newRunState } from "@/lib/core/state/run-state";
import { NO_REVIEW } from "../protocol/reviews";
import { rowOf } from "./run-row";

const READY = { state: "finished", outcome: "succeeded", review: { ...NO_REVIEW, status: "ready" } };
const finding = (reason: string, level = "warning") => ({ open: true, reason, level, summary: "Why" });
const progress = (trend: string, series: number[], summary = "") => ({
  progress: { status: series.at(-1) ? "failing" : "passing", trend, series, summary, seriesLabel: "Failures" },
});

test.each([
  ["has no checks", READY, undefined],
  ["was checked before its last edit", { ...READY, ...progress("passing", [0]), verification: "Stale" }, "Stale"],
  ["fails", { ...READY, ...progress("unknown", [3], "3 tests failing in the first round") }, "3 tests failing"],
  ["gave up after a pass", { ...READY, outcome: "gave_up", verified: true }, "Gave up"],
  [
    "weakened a check, whatever else it did",
    { ...READY, outcome: "failed", findings: [finding("repeating", "stuck"), finding("checks_weakened")] },
    "Checks weakened",
  ],
  ["is paused, as its heading says", { state: "paused" }, undefined],
  ["is out of quota, as its heading says", { state: "idle", idle: { reason: "rate_limited" } }, undefined],
  ["is out of quota until a time", { state: "idle", idle: { reason: "rate_limited", until: "2026" } }, "Out of quota"],
  ["is being checked", { state: "working", checkingSince: "2026-01-01T00:00:00Z" }, "Checks running"],
  ["converges", { state: "working", ...progress("converging", [41, 6], "41 → 6 type errors") }, "41 → 6 type errors"],
])("the row of a run that %s", (_, facts, label) => {
  const run = { ...summarize(newRunState()), findings: [], ...facts };
  expect(rowOf(run).status?.label).toBe(label);
});

const LONG = `Added the tax column.\n\n${"It is rounded. ".repeat(300)}`;

test.each([
  ["Added the tax column.\n\nIs the rate 19% or 21%?", "It asks: Is the rate 19% or 21%?"],
  ["Added the tax column.\n\nWhich rate?\n\n1. 19%\n2. 21%", "It asks: Which rate?"],
  [`${LONG}\n\nWhich rate?`, "It asks: Which rate?"],
  ["Added the tax column.\n\nWant me to commit it?", "Added the tax column. Want me to commit it?"],
  ["Added the tax column. Anything else?", "Added the tax column."],
  ["Added the tax column.\n\nWhy here?\n\nIt is read once.", "Added the tax column."],
])("work to review shows the question that it closes with: %#", (text, sentence) => {
  const { run } = replay([
    { type: "message", text },
    { type: "snapshot", tree: "a", files: [{ path: "tax.ts" }] },
    { type: "run.idle", reason: "unexplained", review: true },
  ]);
  expect(rowOf({ ...run, findings: [] }).sentence).toBe(sentence);
});
