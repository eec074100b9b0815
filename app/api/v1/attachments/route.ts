import { attachmentOperations } from "@/lib/protocol/operations/attachments";
import { receiveAttachment } from "@/lib/server/attachments/store";
import { route } from "@/lib/server/http/route";

export const POST = route(attachmentOperations.addAttachment, async ({ ctx, request, query }) =>
  Response.json(await receiveAttachment(ctx, request, query.name), { status: 201 }),
);
