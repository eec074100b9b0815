import { expect, test } from "vitest";
import { z } from "zod";
import { explainIssues, fieldErrors, PLAIN_ISSUES } from "./validation-error";

const kinds = z.discriminatedUnion("kind", [z.object({ kind: z.literal("a") }), z.object({ kind: z.literal("b") })]);

test.each([
  ["task", z.string().min(1), "", "`task` must not be blank.", "required", "Enter a task."],
  ["email", z.string(), undefined, "`email` is required.", "required", "Enter an email address."],
  [
    "name",
    z.string().max(3),
    "long",
    "`name` must have at most 3 characters.",
    "too_big",
    "The name must have at most 3 characters.",
  ],
  [
    "costUsd",
    z.number().positive(),
    0,
    "`costUsd` must be a number that is more than 0.",
    "too_small",
    "Enter a number that is more than 0.",
  ],
  [
    "days",
    z.int().max(36_500),
    1e6,
    "`days` must be a number of at most 36,500.",
    "too_big",
    "Enter a number of at most 36,500.",
  ],
  ["days", z.int(), 1.5, "`days` must be a whole number.", "invalid", "Enter a whole number."],
  ["role", z.enum(["a", "b"]), "c", "`role` must be one of a, b.", "invalid", "The role must be one of a, b."],
  ["timeZone", z.string().regex(/\//, "must be a zone"), "x", "`timeZone` must be a zone.", "invalid", "Enter a zone."],
  [
    "match",
    z.strictObject({}),
    { x: 1 },
    "`match` has no field called x.",
    "invalid",
    "The match has no field called x.",
  ],
])("%s: %#", (field, schema, value, detail, code, message) => {
  const { error } = z.object({ [field]: schema }).safeParse({ [field]: value }, PLAIN_ISSUES);
  expect([explainIssues(error), fieldErrors(error)]).toEqual([detail, [{ field, code, message }]]);
});

test("an unknown kind is told the known ones", () => {
  expect(explainIssues(kinds.safeParse({ kind: "c" }, PLAIN_ISSUES).error)).toBe("`kind` must be one of a, b.");
});

test("a field has one error, under its whole path", () => {
  const { error } = z
    .object({ paths: z.array(z.string().min(1).regex(/a/)) })
    .safeParse({ paths: ["a", ""] }, PLAIN_ISSUES);
  expect(fieldErrors(error)).toEqual([{ field: "paths[1]", code: "required", message: "Enter a path." }]);
});
