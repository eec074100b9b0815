import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { name } from "@/lib/protocol/fields";
import { storeAttachment } from "@/lib/server/attachments/store";
import type { Agent } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { HttpError } from "@/lib/server/platform/problem";
import { reply } from "./reply";

const file = z.object({
  name: name.describe("The file's name, such as results.csv."),
  text: z.string().optional().describe("Its content, if it is text."),
  base64: z.base64().optional().describe("Its content, if it is not."),
});

function bytesOf({ text, base64 }: z.infer<typeof file>): Buffer {
  if (text !== undefined && base64 === undefined) return Buffer.from(text);
  if (base64 !== undefined && text === undefined) return Buffer.from(base64, "base64");
  throw new HttpError(422, "invalid_body", "Give the content as either `text` or `base64`.");
}

export function registerAttaching(ctx: Context<Agent>, server: McpServer): void {
  server.registerTool(
    "attach",
    {
      description:
        "Store a small file, and get the `id` to give in `evidence` as {label, attachment}, or as a snapshot's `patch`. For a file on disk, run `loopwatch attach FILE` instead, which prints its id.",
      inputSchema: file,
      annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
    },
    (input) => reply(ctx, () => storeAttachment(ctx, input.name, bytesOf(input))),
  );
}
