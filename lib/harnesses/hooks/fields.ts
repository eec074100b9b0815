// Payloads change between versions, so every field is read as possibly absent or of another type.

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const fields = (value: unknown): Fields => (isFields(value) ? value : {});
export const list = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isFields) : []);
export const text = (value: unknown) => (typeof value === "string" && value.trim() !== "" ? value : undefined);
export const count = (value: unknown) => (typeof value === "number" && value >= 0 ? value : undefined);
export const sum = (...values: unknown[]) => values.reduce<number>((total, value) => total + (count(value) ?? 0), 0);

/** The texts of a list of content parts, or the text itself. */
export const textOfParts = (parts: unknown) =>
  text(parts) ??
  text(
    list(parts)
      .flatMap((part) => text(part.text) ?? [])
      .join("\n"),
  );

export const commandOf = (input: unknown) => text(fields(input).command);
export function pathOf(input: unknown): string | undefined {
  const { file_path, filePath, notebook_path } = fields(input);
  return text(file_path) ?? text(filePath) ?? text(notebook_path);
}
