import { expect, test } from "vitest";
import { replay } from "@/lib/core/fold/replay";
import { readyText } from "./message-text";

test("the notification of work to review has the question that the agent ended with", () => {
  const { run } = replay([{ type: "message", text: `${"Added a column. ".repeat(200)}\n\nWhich rate?` }]);
  expect(readyText("Tax", "shop", run).lines).toContain("It asks: Which rate?");
});
