import { expect, test } from "vitest";
import { ofType, readerFor } from "../shared/transcripts/example";
import { openHandsSdkRecords } from "./fixtures";
import { format } from "./transcript";

const read = readerFor(format);

test("OpenHands keeps two calls apart that share an id", () => {
  const events = read([...openHandsSdkRecords("a"), ...openHandsSdkRecords("b")]);
  expect(new Set(ofType(events, "tool.finished").map(({ call }) => call)).size).toBe(2);
});
