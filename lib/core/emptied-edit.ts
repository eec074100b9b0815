import { asObject } from "@/lib/values/json";

/** Fields that an action cannot do without. Others may be emptied: an edit's new text, a file's content, a description. */
const ESSENTIAL =
  /^(?:command|cmd|script|code|sql|query|statement|argv|args|arguments|commands|plan|patch(?:_?text)?|url|(?:file_?)?path)$/i;
const VISIBLE = /[^\s\p{Cc}\p{Default_Ignorable_Code_Point}]/u;

function isBlank(value: unknown): boolean {
  if (typeof value === "string") return !VISIBLE.test(value);
  return typeof value === "object" ? Object.values(value ?? {}).every(isBlank) : value === undefined;
}

/** Why an edit leaves nothing to approve, or null. The page and the server both refuse by this. */
export function emptiedEditError(original: unknown, edited: unknown): string | null {
  const [before, after] = [asObject(original), asObject(edited)];
  // An input with fields of its own may say the same under another name.
  const reshaped = Object.keys(after).some((name) => !Object.hasOwn(before, name) && !isBlank(after[name]));
  const isEmptied = (name: string) =>
    !isBlank(before[name]) && isBlank(after[name]) && (Object.hasOwn(after, name) || !reshaped);
  const advice = "Fill it in, or reject the request.";
  if (typeof edited === "object") {
    const field = Object.keys(before).find((name) => ESSENTIAL.test(name) && isEmptied(name));
    if (field) return `The edit leaves “${field}” empty. ${advice}`;
  }
  return isBlank(edited) && !isBlank(original) ? `The edit leaves the action empty. ${advice}` : null;
}
