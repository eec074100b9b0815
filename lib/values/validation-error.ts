import { z } from "zod";
import { BOUNDS, brokenRule, type FieldError, requiredField } from "./field-error";

type Issue = z.core.$ZodIssue;

const MOST_ISSUES = { explained: 5, listed: 20 };

const KINDS: Record<string, string> = {
  array: "a list",
  boolean: "true or false",
  date: "a date",
  datetime: "a date and time in ISO 8601",
  guid: "an id",
  int: "a whole number",
  number: "a number",
  object: "an object",
  record: "an object",
  string: "text",
  url: "a web address",
  uuid: "an id",
};

const ofKind = (kind: string) => (KINDS[kind] ? `must be ${KINDS[kind]}` : "is not in a form that can be read");

function ruleOf(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return ofKind(issue.expected);
    case "invalid_format":
      return ofKind(issue.format);
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "invalid_union":
      return Array.isArray(issue.options) ? `must be one of ${issue.options.join(", ")}` : ofKind("");
    case "too_small":
      if (issue.origin === "string" && issue.minimum === 1) return "must not be blank";
      if (issue.origin === "string") return BOUNDS.length("at least", issue.minimum, "character");
      if (issue.origin === "array") return BOUNDS.length("at least", issue.minimum, "item");
      return BOUNDS.number(issue.inclusive ? "at least" : "more than", issue.minimum);
    case "too_big":
      if (issue.origin === "string") return BOUNDS.length("at most", issue.maximum, "character");
      if (issue.origin === "array") return BOUNDS.length("at most", issue.maximum, "item");
      return BOUNDS.number(issue.inclusive ? "at most" : "less than", issue.maximum);
    case "unrecognized_keys":
      return `has no field called ${issue.keys.join(" or ")}`;
    default:
      return ofKind("");
  }
}

/**
 * The options to parse with, for `explainIssues` and `fieldErrors`. They word each issue as the rest of a sentence about
 * its field ("must be a whole number"), which is also how a schema's own message must read.
 */
export const PLAIN_ISSUES = { reportInput: true, error: ruleOf };

const isMissing = ({ input, code }: Issue) =>
  input === undefined && (code === "invalid_type" || code === "invalid_value");

const isBlank = ({ input }: Issue) => typeof input === "string" && input.trim() === "";

/** For a program's author: one sentence that names each field at fault as it is on the wire. */
export function explainIssues(error: z.ZodError): string {
  const lines = error.issues.slice(0, MOST_ISSUES.explained).map((issue) => {
    const field = issue.path.length > 0 ? `\`${z.core.toDotPath(issue.path)}\`` : "The value";
    if (!isMissing(issue)) return `${field} ${issue.message}`;
    return `${field} is required${issue.code === "invalid_value" ? `: one of ${issue.values.join(", ")}` : ""}`;
  });
  return `${lines.join("; ")}.`;
}

/** For a form: the first thing that is wrong with each field. */
export function fieldErrors(error: z.ZodError): FieldError[] {
  const all = error.issues.slice(0, MOST_ISSUES.listed).map((issue) => {
    const field = z.core.toDotPath(issue.path);
    if (isMissing(issue) || isBlank(issue)) return requiredField(field);
    const code = issue.code === "too_small" || issue.code === "too_big" ? issue.code : "invalid";
    return brokenRule(field, code, issue.message);
  });
  return all.filter((one, index) => all.findIndex(({ field }) => field === one.field) === index);
}
