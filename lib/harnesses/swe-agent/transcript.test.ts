import { expect, test } from "vitest";
import { ofType, readerFor } from "../shared/transcripts/example";
import { sweAgentRecords } from "./fixtures";
import { format } from "./transcript";

const read = readerFor(format);

test.each([
  ["submitted", ["unknown"]],
  ["submitted (exit_cost)", ["gave_up"]],
  ["exit_format", ["failed"]],
  [undefined, []],
])("SWE-agent's exit status %s gives the outcome %j", (exit_status, outcomes) => {
  const events = read([{ ...sweAgentRecords("s")[0], info: { exit_status } }]);
  expect(ofType(events, "run.finished").map(({ outcome }) => outcome)).toEqual(outcomes);
});
