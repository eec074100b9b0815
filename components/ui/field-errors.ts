import { BOUNDS, brokenRule, type FieldError, namesIn, requiredField } from "@/lib/values/field-error";

type Control = Pick<HTMLInputElement, "name" | "type" | "validity" | "min" | "max" | "minLength" | "maxLength">;

const TYPES: Record<string, string> = {
  "datetime-local": "a whole date and time",
  email: "an email address",
  number: "a number",
  time: "a time of day",
  url: "an http or https address",
};

/** What the browser holds against a control, in the words that the server would use. */
export function errorOfControl({ name, type, validity, min, max, minLength, maxLength }: Control): FieldError | null {
  if (validity.valid) return null;
  if (validity.valueMissing && !validity.badInput) return requiredField(name);
  if (validity.rangeUnderflow) return brokenRule(name, "too_small", BOUNDS.number("at least", Number(min)));
  if (validity.rangeOverflow) return brokenRule(name, "too_big", BOUNDS.number("at most", Number(max)));
  if (validity.tooShort) return brokenRule(name, "too_small", BOUNDS.length("at least", minLength, "character"));
  if (validity.tooLong) return brokenRule(name, "too_big", BOUNDS.length("at most", maxLength, "character"));
  return brokenRule(
    name,
    "invalid",
    `must be ${validity.stepMismatch ? "a whole number" : (TYPES[type] ?? "a valid value")}`,
  );
}

/** Gives each error to the control that is named in its path. What no control is named for is left for the whole form. */
export function placeErrors(errors: FieldError[], controls: string[]) {
  const beside = new Map<string, string>();
  const rest: string[] = [];
  for (const { field, message } of errors) {
    const name = [field, ...namesIn(field)].find((one) => controls.includes(one));
    if (name === undefined) rest.push(message);
    else if (!beside.has(name)) beside.set(name, message);
  }
  return { beside, rest: rest.join(" ") };
}
