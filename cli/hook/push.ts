import { resolve } from "node:path";
import type { ToolCall } from "@/lib/harnesses/shared/hooks/adapter";
import { pushIn } from "@/lib/harnesses/shared/hooks/commands";
import { commandOf, folderOf } from "@/lib/harnesses/shared/hooks/fields";
import type { PushPreview } from "@/lib/protocol/changes";
import type { Hook } from "./hook";
import { takeSnapshot } from "./snapshots";

/** For a call that is about to be put to a person: what its `git push` would send. The run's changes are reported too. */
export async function lookBeforePush(hook: Hook, { input }: ToolCall): Promise<PushPreview | undefined> {
  const { client, context } = hook;
  const push = pushIn(commandOf(input) ?? "");
  if (!push || !context.cwd) return undefined;
  const { previewPush } = await import("./worktree-tools");
  const folder = push.folders && resolve(context.cwd, folderOf(input) ?? "", ...push.folders);
  const [found] = await Promise.all([folder ? previewPush(folder, push.words) : null, takeSnapshot(hook)]);
  const patch = found?.patch ? client.attach(found.patch, "push.diff") : undefined;
  await client.flush();
  if (!found) return undefined;
  const caveat = [push.caveat, found.preview.caveat].filter(Boolean).join(" ") || undefined;
  return { ...found.preview, patch, caveat };
}
