import { z } from "zod";
import { storedAttachment } from "../attachments";
import { name } from "../fields";
import { operations } from "./operation";

export const attachmentOperations = operations({
  addAttachment: {
    method: "POST",
    path: "/api/v1/attachments",
    summary: "Store a file of at most 10 MiB, to name in `evidence` or as a `patch`. The same bytes give the same id",
    access: ["agent"],
    query: z.object({ name: name.optional() }),
    rawBody: "application/octet-stream",
    replies: { 201: storedAttachment },
  },
  getAttachment: {
    method: "GET",
    path: "/api/v1/attachments/{id}",
    summary: "Get an attachment. PNG, JPEG, WebP and GIF are shown, and anything else is a download",
    access: ["viewer"],
    replies: { 200: "*/*", 304: null },
  },
});
