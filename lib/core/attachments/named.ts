import { asObject, objectsIn } from "../../values/json";
import { isAttachmentId } from "./content";

/** `tool`: an image on a tool call. `snapshot`: its patch. Those two may give way when a project's quota is full. */
export type UseKind = "evidence" | "tool" | "snapshot";

export interface NamedAttachment {
  attachment: string;
  kind: UseKind;
  tree: string;
}

/** The attachments that an event or a request names. */
export function attachmentsNamedBy(body: object): NamedAttachment[] {
  const { type, evidence, patch, tree, push } = asObject(body);
  const named: NamedAttachment[] = [];
  const add = (attachment: unknown, kind: UseKind, tree = "") => {
    if (isAttachmentId(attachment)) named.push({ attachment, kind, tree });
  };
  const onTool = type === "tool.started" || type === "tool.finished";
  for (const entry of objectsIn(evidence)) add(entry.attachment, onTool ? "tool" : "evidence");
  if (push) add(asObject(push).patch, "evidence");
  // Also one without a patch, as when the work was undone, since it supersedes those before it.
  if (type === "snapshot")
    named.push({ attachment: isAttachmentId(patch) ? patch : "", kind: "snapshot", tree: String(tree) });
  return named;
}
