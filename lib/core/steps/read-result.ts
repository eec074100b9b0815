import { stripAnsi } from "@/lib/text/ansi";
import { isObject, type JsonObject } from "@/lib/values/json";
import { canonical, plainName, unwrapJson } from "./json";

export interface Result {
  /** What a person would read. */
  text: string;
  /** The rest of a structured result, which may be all that tells two of them apart. */
  data: string;
  /** What the result says of itself, by an exit code or an error flag. */
  ok: boolean | null;
}

const TEXT_FIELDS = "stdout|stderr|output|aggregatedoutput|llmcontent|content|text|observation|result|message|error";
const TEXT = new RegExp(`^(?:${TEXT_FIELDS})$`);
const DRIFTING =
  /^(?:duration|elapsed|time|walltime)|(?:timestamp|createdat|updatedat)$|^(?:id|uuid|ts|seq|nonce|(?:request|trace|message|call)id)$/;
const NOT_DATA = new RegExp(`${TEXT.source}|${DRIFTING.source}`);
const EXIT_CODE = /^(?:exit|exitcode|returncode|exitstatus)$/;
const MAX_DEPTH = 4;

export function readResult(output: unknown): Result {
  const value = unwrapJson(output);
  const text = textIn(value, 0);
  const plain = text ?? (typeof output === "string" ? output : (JSON.stringify(output ?? undefined) ?? ""));
  return {
    text: stripAnsi(plain).replaceAll("\r\n", "\n"),
    data: text !== null && isObject(value) ? canonical(value, NOT_DATA) : "",
    ok: isObject(value) ? (okIn(value) ?? (isObject(value.metadata) ? okIn(value.metadata) : null)) : null,
  };
}

/** The text in a string, in content blocks or in fields such as `stdout`; null for plain data. */
function textIn(value: unknown, depth: number): string | null {
  if (typeof value === "string") return value;
  if (depth > MAX_DEPTH || typeof value !== "object" || value === null) return null;
  if (Array.isArray(value)) {
    const blocks = value.filter((block) => isObject(block) && typeof block.text === "string" && !("id" in block));
    return blocks.length > 0 ? blocks.map((block) => block.text).join("\n") : null;
  }
  const parts = Object.entries(value)
    .filter(([name, field]) => TEXT.test(plainName(name)) && typeof field !== "boolean" && field !== null)
    .map(([, field]) => textIn(field, depth + 1) ?? canonical(field, DRIFTING));
  return parts.length > 0 ? parts.filter(Boolean).join("\n") : null;
}

function okIn(fields: JsonObject): boolean | null {
  let ok: boolean | null = null;
  for (const [field, value] of Object.entries(fields)) {
    const name = plainName(field);
    if (EXIT_CODE.test(name) && typeof value === "number") return value === 0;
    if (name === "iserror" && value === true) ok = false;
    if ((name === "ok" || name === "success") && value === false) ok = false;
    if (name === "status" && value === "error") ok = false;
    if (name === "error" && (isObject(value) ? Object.keys(value).length > 0 : typeof value === "string" && value)) {
      ok = false;
    }
  }
  return ok;
}
