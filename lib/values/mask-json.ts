import { MASK, maskSecrets } from "../text/secrets";
import { isObject, type JsonObject, setField } from "./json";

type Mask = (text: string, field: string) => string;

const COMMAND_FIELDS = new Set(["command", "cmd", "args", "argv", "arguments"]);

/** Masks `["mysql", "--password", "…"]` as the line that it is. Masking keeps every space, so the words can be cut out again. */
function maskArguments(words: string[]): string[] {
  const parts = maskSecrets(words.join(" ")).split(" ");
  let used = 0;
  return words.map((word) => {
    const from = used;
    used += word.split(" ").length;
    return parts.slice(from, used).join(" ");
  });
}

/** What names the value under a key: the key, the name in `{name: "DB_PASS", value: "…"}`, or the field in `{DB_PASS: {value: "…"}}`. */
function nameOf(holder: JsonObject, key: string, field: string): string {
  if (!/^(?:value|(?:Parameter|string)?Value)$/.test(key)) return key;
  const name = holder.name ?? holder.Name ?? holder.key ?? holder.Key ?? holder.ParameterKey ?? holder.ParameterName;
  return typeof name === "string" ? name : field || key;
}

/** An entry such as `["x-api-key", "…"]`. Two plain words, as in `["password", "email"]`, are a list of names. */
function isEntry(item: unknown): item is [string, string] {
  if (!Array.isArray(item) || item.length !== 2) return false;
  const [name, value]: unknown[] = item;
  return typeof name === "string" && typeof value === "string" && /^[\w.-]+$/.test(name) && /[^A-Za-z_ -]/.test(value);
}

/** A copy with every text masked, keys too. `mask` may also clean or cut the text. */
export function maskJson<T>(value: T, mask: Mask = maskSecrets, field = ""): T {
  if (typeof value === "string") return mask(value, field) as T;
  // No number under four digits is taken for a password.
  if (typeof value === "number" && value >= 1000) return mask(String(value), field) === MASK ? (MASK as T) : value;
  if (Array.isArray(value)) {
    const isCommand = COMMAND_FIELDS.has(field) && value.every((word) => typeof word === "string");
    return (isCommand ? maskArguments(value) : value).map((inner) =>
      maskJson(isEntry(inner) ? [inner[0], maskSecrets(inner[1], inner[0])] : inner, mask, field),
    ) as T;
  }
  if (!isObject(value) || value instanceof Date) return value;
  const copy: JsonObject = {};
  for (const key of Object.keys(value)) {
    const inner = value[key];
    // Every value of a Kubernetes Secret is secret, whatever its name.
    const isSecretData = value.kind === "Secret" && (key === "data" || key === "stringData");
    const maskInner: Mask = isSecretData ? (text, name) => mask(text, name && "password") : mask;
    setField(copy, mask(key, ""), maskJson(inner, maskInner, nameOf(value, key, field)));
  }
  return copy as T;
}
