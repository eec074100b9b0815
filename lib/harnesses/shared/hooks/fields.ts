import { asObject, objectsIn } from "@/lib/values/json";
import { text } from "../values";

export const count = (value: unknown) => (typeof value === "number" && value >= 0 ? value : undefined);

/** The texts of a list of content parts, or the text itself. */
export const textOfParts = (parts: unknown) =>
  text(parts) ??
  text(
    objectsIn(parts)
      .flatMap((part) => text(part.text) ?? [])
      .join("\n"),
  );

export const commandOf = (input: unknown) => text(asObject(input).command);
/** The folder that a shell tool is told to run its command in. */
export const folderOf = (input: unknown) => text(asObject(input).workdir) ?? text(asObject(input).dir_path);
export function pathOf(input: unknown): string | undefined {
  const { file_path, filePath, notebook_path } = asObject(input);
  return text(file_path) ?? text(filePath) ?? text(notebook_path);
}
