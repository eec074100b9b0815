import { Button } from "@/components/ui/button";
import { ErrorText, Notice } from "@/components/ui/notice";
import type { FileChanges } from "@/lib/protocol/changes";

interface Props {
  data?: FileChanges;
  error?: string;
  loading: boolean;
  retry: () => void;
}

/** Whatever keeps the reader from seeing all of the changes. */
export function LoadState({ data, error, loading, retry }: Props) {
  const isMissing = data?.files.some(({ omitted }) => omitted === "unavailable");
  return (
    <>
      {loading && !data && (
        <p role="status" aria-busy className="py-6 text-center text-muted text-sm">
          Loading the changes…
        </p>
      )}
      <ErrorText>{error}</ErrorText>
      {isMissing && (
        <Notice tone="warn" title="The diff is not here">
          It has not arrived from the agent's machine yet, or is no longer stored.
        </Notice>
      )}
      {(error || isMissing) && (
        <Button busy={loading} onClick={retry}>
          Try again
        </Button>
      )}
      {data?.truncated && (
        <Notice tone="warn" title="This is not all of it">
          The change was too large to send whole. Read the rest on the agent's machine.
        </Notice>
      )}
    </>
  );
}
