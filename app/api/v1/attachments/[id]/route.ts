import { attachmentOperations } from "@/lib/protocol/operations/attachments";
import { serveAttachment } from "@/lib/server/attachments/serve";
import { route } from "@/lib/server/http/route";

export const GET = route(attachmentOperations.getAttachment, ({ ctx, request, params }) =>
  serveAttachment(ctx, request, params.id),
);
