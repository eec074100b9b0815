export const FIELD_ERROR_CODES = ["required", "too_small", "too_big", "invalid", "unknown", "taken"] as const;

/** What is wrong with one field of a request. */
export interface FieldError {
  /** Its path, as in `preferences.quietHours.from`. Empty for the request as a whole. */
  field: string;
  code: (typeof FIELD_ERROR_CODES)[number];
  /** A sentence to show beside the field. */
  message: string;
}

/** The fields whose names are not the words that a person would use. */
const NOUNS: Record<string, string> = {
  code: "pairing code",
  costUsd: "cost",
  cron: "cron schedule",
  current: "current password",
  email: "email address",
  expiresAt: "end date",
  from: "start time",
  graceMinutes: "grace period",
  graceSeconds: "grace period",
  paths: "path",
  retentionDays: "number of days",
  text: "message",
  to: "end time",
  url: "address",
};

/** The names in a field's path, innermost first. */
export const namesIn = (field: string): string[] => (field.match(/[A-Za-z_]\w*/g) ?? []).reverse();

function nounFor(field: string): string {
  const [name = "value"] = namesIn(field);
  return Object.hasOwn(NOUNS, name) ? String(NOUNS[name]) : name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
}

export function requiredField(field: string): FieldError {
  const noun = nounFor(field);
  return { field, code: "required", message: `Enter ${/^[aeio]/.test(noun) ? "an" : "a"} ${noun}.` };
}

/** `rule` is the rest of a sentence about the field, such as "must be a whole number". */
export function brokenRule(field: string, code: FieldError["code"], rule: string): FieldError {
  const wanted = /^must be (an? .*)/.exec(rule)?.[1];
  const sentence = wanted ? `Enter ${wanted}.` : `The ${nounFor(field)} ${rule}.`;
  return { field, code, message: sentence.replaceAll("`", "") };
}

const figure = (bound: number | bigint) => bound.toLocaleString("en-US", { maximumFractionDigits: 6 });

/** The wording of a bound, the same whether the browser or the server checks it. */
export const BOUNDS = {
  number: (side: "at least" | "at most" | "more than" | "less than", bound: number | bigint) =>
    `must be a number ${side.startsWith("at") ? "of " : "that is "}${side} ${figure(bound)}`,
  length: (side: "at least" | "at most", bound: number | bigint, unit: "character" | "item") =>
    `must have ${side} ${figure(bound)} ${unit}${bound === 1 ? "" : "s"}`,
};
