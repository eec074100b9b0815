import { expect, test } from "vitest";
import { facts, readerFor } from "../shared/transcripts/example";
import { geminiRecords } from "./fixtures";
import { format } from "./transcript";

const read = readerFor(format);

test("the older single document gives the same events", () => {
  const [header, ...messages] = geminiRecords("s");
  expect(read([{ ...header, messages }])).toEqual(read([header, ...messages]));
});

test("a subagent's folder names its parent", () => {
  const [header, ...rows] = geminiRecords("child");
  expect(facts(read([{ ...header, kind: "subagent" }, ...rows], "main")).parent).toBe("main");
});
