import type { FileChanges } from "@/lib/protocol/changes";
import { DIFF_CARD, FileDiff, isSmall } from "./file-diff";
import { LoadState } from "./load-state";
import { useFetched } from "./use-fetched";

export function PushDiff({ requestId }: { requestId: string }) {
  const fetched = useFetched<FileChanges>(`/api/v1/requests/${requestId}/changes`);
  const files = fetched.data?.files ?? [];
  const eager = isSmall(files);
  return (
    <>
      <LoadState {...fetched} />
      {files.length > 0 && (
        <div className={DIFF_CARD}>
          {files.map((file) => (
            <FileDiff key={file.path} file={file} eager={eager} />
          ))}
        </div>
      )}
    </>
  );
}
