import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { replay } from "@/lib/core/fold/replay";
import { judged, tests } from "@/lib/core/testing/verdicts";
import { asOneVerdict, roundsOf } from "@/lib/present/rounds";
import { VerdictGrid } from "./verdict-grid";

test("three checks that are sent one by one, five times, make five rounds", () => {
  const go = (n: number) => [judged(tests(n)), judged({ name: "types", ok: true }), judged({ name: "lint", ok: true })];
  const { verdicts } = replay([5, 4, 3, 2, 1].flatMap(go));
  const html = renderToStaticMarkup(createElement(VerdictGrid, { verdicts, series: null, tone: "good" }));
  expect([...html.matchAll(/<th scope="col"[^>]*>(\d+)</g)].map(([, round]) => round)).toEqual([..."12345"]);
  expect(html).not.toContain("not run");
  expect(roundsOf(verdicts).map((parts) => asOneVerdict(parts).ok)).toEqual(Array(5).fill(false));
});
