import type { CallToolResult } from "@modelcontextprotocol/server";
import type { ProblemBody } from "@/lib/protocol/fields";
import type { Context } from "@/lib/server/context/context";
import { problemFor } from "@/lib/server/http/route";

/** A tool's result. What it throws becomes the same code and words as on the HTTP routes. */
export async function reply(ctx: Context, work: () => Promise<Record<string, unknown>>): Promise<CallToolResult> {
  try {
    const structuredContent = await work();
    return { structuredContent, content: [{ type: "text", text: JSON.stringify(structuredContent) }] };
  } catch (error) {
    const { code, detail }: ProblemBody = await problemFor(ctx, error, "POST /mcp").json();
    return { isError: true, content: [{ type: "text", text: `${code}: ${detail}` }] };
  }
}
