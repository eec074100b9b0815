import fc from "fast-check";
import { expect, test } from "vitest";
import { seed } from "@/tests/support/seed";
import { removeOverlaps } from "./remove-overlaps";

test("every moment that was covered counts once, under the lowest rank", () => {
  const stretch = fc.record({ from: fc.nat(20), to: fc.nat(20), rank: fc.nat(3) });
  const ranksAt = (all, at) => all.filter(({ from, to }) => from <= at && at < to).map(({ rank }) => rank);
  fc.assert(
    fc.property(fc.array(stretch), (stretches) => {
      const pieces = removeOverlaps(stretches);
      for (let at = 0; at < 20; at++) expect(ranksAt(pieces, at)).toEqual(ranksAt(stretches, at).sort().slice(0, 1));
    }),
    { seed },
  );
});
