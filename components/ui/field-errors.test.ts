import { expect, test } from "vitest";
import { errorOfControl, placeErrors } from "./field-errors";

test.each([
  [{ name: "task", validity: { valueMissing: true } }, "Enter a task."],
  [{ name: "email", type: "email", validity: { typeMismatch: true } }, "Enter an email address."],
  [{ name: "costUsd", type: "number", validity: { badInput: true } }, "Enter a number."],
  [{ name: "tokens", min: "1", validity: { rangeUnderflow: true } }, "Enter a number of at least 1."],
  [{ name: "tokens", validity: { stepMismatch: true } }, "Enter a whole number."],
  [{ name: "password", minLength: 8, validity: { tooShort: true } }, "The password must have at least 8 characters."],
  [{ name: "task", validity: { valid: true } }, undefined],
])("what the browser finds is a plain sentence: %#", (control, message) => {
  expect(errorOfControl(control)?.message).toBe(message);
});

test("an error goes to the innermost control of its path, and one with no control is not lost", () => {
  const errors = ["preferences.quietHours.to", "match.paths[2]", "link"].map((field) => ({ field, message: field }));
  expect(placeErrors(errors, ["preferences", "to", "match"])).toEqual({
    beside: new Map([
      ["to", "preferences.quietHours.to"],
      ["match", "match.paths[2]"],
    ]),
    rest: "link",
  });
});
