import type { TestChange } from "@/lib/core/log";
import type { ChangedFile } from "@/lib/protocol/changes";
import { plural } from "@/lib/text/format";
import { groupBy } from "@/lib/values/group-by";
import { mayHoldTests } from "./check-files";
import { parsePatch } from "./parse-patch";
import { testSuspects } from "./test-suspects";

const LABELS: [TestChange, (count: number) => string][] = [
  ["deleted", (count) => `${plural(count, "test")} removed`],
  ["skipped", () => "Skips tests"],
  ["expected_to_fail", () => "Expects a test to fail"],
  ["focused", () => "Runs only some tests"],
  ["assertions_removed", () => "Assertions removed"],
];

type File = Pick<ChangedFile, "path" | "status"> & { from?: string | null; patch?: string | null };

/** A few words for each file whose existing tests now check less, by its path. It does not ask whether they were failing. */
export function testMarks(files: File[]): Map<string, string> {
  const changes = files.map(({ path, status, from, patch }) => {
    const hunks = patch && (mayHoldTests(path) || from) ? parsePatch(patch).flatMap((file) => file.hunks) : [];
    return { path, status, from: from ?? undefined, hunks };
  });
  const byPath = groupBy(testSuspects(changes), ({ path }) => path);
  return new Map(
    [...byPath].map(([path, suspects]) => {
      const labels = LABELS.flatMap(([kind, label]) => {
        const count = suspects.filter((one) => one.kind === kind).length;
        return count > 0 ? label(count) : [];
      });
      return [path, labels.join(" · ") || "Test file removed"];
    }),
  );
}
