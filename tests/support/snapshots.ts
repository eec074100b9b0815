import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { parsePatch } from "../../lib/core/changes/parse-patch";
import { sha256 } from "../../lib/text/hash";
import type { apiOf } from "./api";

/** A file's diff. Null is a side on which it does not exist. */
export function diffOf(path: string, before: string | null, after: string | null): string {
  const names = [before === null ? "/dev/null" : `a/${path}`, after === null ? "/dev/null" : `b/${path}`] as const;
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(...names, before ?? "", after ?? "", undefined, undefined, options);
}

/** Uploads a patch, and gives the `files` and `patch` of a snapshot or a push. `more` are listed without a diff. */
export async function changeSetOf(
  { agent }: Pick<ReturnType<typeof apiOf>, "agent">,
  patch: string,
  more: object[] = [],
) {
  const { status, text } = await agent.post("attachments?name=changes.diff", patch);
  if (status >= 300) throw new Error(`The server answered ${status}: ${text}`);
  const files = parsePatch(patch).map(({ path, status, from, added, removed }) => ({
    path,
    status,
    from,
    added,
    removed,
  }));
  return { files: [...files, ...more], patch: sha256(patch) };
}
