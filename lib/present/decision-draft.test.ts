import { expect, test } from "vitest";
import type { Decision } from "../protocol/requests";
import { NO_DRAFT, readEdit, unsentTexts } from "./decision-draft";

const deploy = { tool: "Bash", input: { command: "deploy --env production", description: "Deploy", timeout: 60 } };

test("an edit is the whole input, and texts that change nothing are no edit", () => {
  expect(readEdit(deploy, ["deploy --env staging", "", "5"])).toMatchObject({
    input: { command: "deploy --env staging", description: "", timeout: 5 },
    error: null,
  });
  expect(readEdit(deploy, ["deploy --env production", "Deploy", " 60"])).toBeNull();
});

test.each([
  [deploy, [" \n\u200b", "Deploy", "60"], "“command” empty"],
  [deploy, ["ls", "Deploy", "sixty"], "“timeout” is not valid JSON"],
  [{ input: "ls" }, [""], "the action empty"],
  [{ input: { command: ["ls", "-l"] } }, ["[]"], "“command” empty"],
  [{ input: { file_path: "a.ts", content: "x" } }, ["", "x"], "“file_path” empty"],
  [{ input: { to: "ann", body: "Hi" } }, ["", ""], "the action empty"],
])("%j edited to %j cannot be approved", (action, texts, why) => {
  expect(readEdit(action, texts)?.error).toContain(why);
});

test("an edit's new text may be emptied", () => {
  const action = { input: { file_path: "a.ts", old_string: "x", new_string: "y" } };
  expect(readEdit(action, ["a.ts", "x", ""])?.error).toBeNull();
});

test("only what the decision lacks is called unsent", () => {
  const draft = { ...NO_DRAFT, note: "Careful ", edit: ["deploy --env staging", "Deploy", "60"] };
  const theirs: Decision = { outcome: "approved", by: { kind: "person", name: "Ann" }, at: "" };
  const own = { ...theirs, note: "Careful", input: readEdit(deploy, draft.edit)?.input };
  expect(unsentTexts(draft, deploy, theirs)).toEqual(["deploy --env staging", "Careful"]);
  expect(unsentTexts(draft, deploy, null)).toHaveLength(2);
  expect(unsentTexts(draft, deploy, own)).toEqual([]);
  expect(unsentTexts(NO_DRAFT, deploy, null)).toEqual([]);
});
