import { expect, test } from "vitest";
import { titleOf } from "./title";

test.each([
  ["Implement the following plan:\n\n# Round prices once\n\n## Context\nThey drift.", "Round prices once"],
  ["Please implement the following plan:\r\n\r\n# Plan: Dark mode", "Dark mode"],
  ["# Plan\n\n## Context\nInvoices lack a date.", "Invoices lack a date."],
  ["Please can you fix the login form?", "Fix the login form"],
  ["ok, let's drop the cache", "Drop the cache"],
  ["Hi!\ncould you please rename useDraft?", "Rename useDraft"],
  ["please useDraft everywhere", "useDraft everywhere"],
  [
    "<command-message>ship</command-message>\n<command-name>/ship</command-name>\n<command-args>v2</command-args>",
    "/ship v2",
  ],
  ["<ide_opened_file>The user opened <b>.ts</ide_opened_file>\nSort the list", "Sort the list"],
  ["<handoff>\n <thread_id>41</thread_id>\n <input>Port the parser</input>\n</handoff>", "Port the parser"],
  ["[Image #1] the header overlaps", "the header overlaps"],
  ["<Button> is too wide", "<Button> is too wide"],
  ["Fix the login", "Fix the login"],
  ["why is the build slow?", "why is the build slow?"],
  ["Planning poker: add a timer", "Planning poker: add a timer"],
  ["Implement the following plan:", "Implement the following plan:"],
  ["hello", "hello"],
  [" \n", ""],
])("%j is titled %j", (prompt, title) => expect(titleOf(prompt)).toBe(title));

test("a secret is masked before the title is cut", () => {
  expect(titleOf(`${"x".repeat(85)} ghp_${"a1B2".repeat(9)}`)).not.toContain("a1B2");
});
