import { z } from "zod";
import { auditItem, auditQuery } from "../audit";
import { listOf } from "../fields";
import { operations } from "./operation";

export const auditOperations = operations({
  listAudit: {
    method: "GET",
    path: "/api/v1/audit",
    summary: "List audit entries, newest first",
    access: ["viewer"],
    query: auditQuery,
    replies: { 200: listOf(auditItem) },
  },
  exportAudit: {
    method: "GET",
    path: "/api/v1/audit/export",
    summary: "The whole audit log as JSON Lines, oldest first, ending in a signed head",
    access: ["viewer"],
    replies: { 200: "application/x-ndjson" },
  },
  getAuditKey: {
    method: "GET",
    path: "/api/v1/audit/key",
    summary: "The Ed25519 public key that signs exports, in hex",
    access: ["viewer"],
    replies: { 200: z.object({ publicKey: z.string() }) },
  },
});
