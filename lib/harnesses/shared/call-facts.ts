import type { CallFacts, CallKind } from "@/lib/protocol/events";
import { asObject } from "@/lib/values/json";
import { text } from "./values";

/** A harness's own tools, by what they do. `asks` are those that wait for a person's answer. */
export type ToolTable = { [kind in CallKind | "asks"]?: string[] };
export type DescribeCall = (tool: string, input: unknown) => CallFacts & { asks?: true };

const PATH_FIELDS = ["file_path", "filePath", "notebook_path", "absolute_path", "path"];
const MAX_PATH = 4096;

/** The file that an input names. A patch of several files names none. */
function pathIn(input: unknown): string | undefined {
  const fields = asObject(input);
  const named = PATH_FIELDS.map((field) => text(fields[field])).find(Boolean);
  if (named) return named.length <= MAX_PATH ? named : undefined;
  const patch = text(input) ?? text(fields.patch ?? fields.patchText ?? fields.input) ?? "";
  const [first, second] = patch.matchAll(/^\*\*\* (?:Add|Update|Delete) File: (.{1,1000})/gm);
  return second ? undefined : first?.[1];
}

/** A tool that is neither in the table nor an MCP server's gets no kind, which leaves it to be guessed. */
export function describerFor(table: ToolTable, mcpName = /^mcp__/): DescribeCall {
  const kinds = Object.keys(table) as (keyof ToolTable)[];
  return (tool, input) => {
    const kind = kinds.find((one) => table[one]?.includes(tool)) ?? (mcpName.test(tool) ? "other" : undefined);
    if (kind === "asks") return { kind: "other", asks: true };
    return { kind, path: kind === "read" || kind === "edit" ? pathIn(input) : undefined };
  };
}
