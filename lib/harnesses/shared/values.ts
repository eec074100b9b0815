import { isObject } from "@/lib/values/json";

// Harnesses change their files and payloads from version to version, so a field of the wrong kind is taken as absent.

export const text = (value: unknown) => (typeof value === "string" && value.trim() !== "" ? value : undefined);
export const integer = (value: unknown) => (Number.isSafeInteger(value) ? (value as number) : undefined);

/** A count or a price. Some tools write numbers as text. */
export function amount(value: unknown): number | undefined {
  const number = text(value) ? Number(value) : value;
  return typeof number === "number" && number >= 0 && number < 1e15 ? number : undefined;
}

/** The sum of those that are given; absent if none is. */
export function sum(...values: unknown[]): number | undefined {
  const given = values.map(amount).filter((value) => value !== undefined);
  return given.length > 0 ? given.reduce((total, value) => total + value) : undefined;
}

/** The value inside a text of JSON, or else the value as it is. */
export function parseIfJson(value: unknown): unknown {
  if (typeof value !== "string" || !value.trimStart().startsWith("{")) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** The text of a message: a text, or blocks of text and pictures. */
export function contentText(content: unknown): string {
  const blocks: unknown[] = Array.isArray(content) ? content : [content];
  const words = blocks.map((block) => {
    if (!isObject(block)) return typeof block === "string" ? block : "";
    return text(block.type)?.includes("image") || block.inlineData ? "[image]" : (text(block.text) ?? "");
  });
  return words.filter(Boolean).join("\n");
}

/** What stands between two marks. */
export function between(whole: string, open: string, close: string): string | undefined {
  const from = whole.indexOf(open);
  const to = from < 0 ? -1 : whole.indexOf(close, from + open.length);
  return to < 0 ? undefined : whole.slice(from + open.length, to);
}

/** The last part of a path or a repository's address, from any system. */
export const baseName = (path: unknown) =>
  text(path)
    ?.split(/[\\/]/)
    .findLast(Boolean)
    ?.replace(/\.git$/, "");
