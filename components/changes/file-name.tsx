import { VerbatimText } from "@/components/agent-text/text";
import { fileLabels, type ListedFile } from "@/lib/present/changed-file";

const count = (lines: number) => lines.toLocaleString("en-US");

export function LineCounts({ added = 0, removed = 0 }: { added?: number; removed?: number }) {
  return (
    <span className="shrink-0 whitespace-nowrap text-sm tabular-nums empty:hidden">
      {added > 0 && <span className="text-good">+{count(added)}</span>}
      {added > 0 && removed > 0 && " "}
      {removed > 0 && <span className="text-bad">−{count(removed)}</span>}
    </span>
  );
}

export function Path({ children }: { children: string }) {
  return (
    <code dir="ltr" className="font-mono text-[0.8125rem]">
      <VerbatimText>{children.replaceAll("\n", "\\n")}</VerbatimText>
    </code>
  );
}

/** One row's worth: the path, what is unusual about the file, and its counts. */
export function FileName({ file, more = [] }: { file: ListedFile; more?: string[] }) {
  const labels = [...fileLabels(file), ...more].join(" · ");
  return (
    <span className="flex min-w-0 flex-1 items-baseline gap-3 text-left">
      <span className="flex min-w-0 flex-1 flex-wrap items-baseline justify-between gap-x-3">
        <span className="min-w-0">
          {file.from && (
            <span className="text-muted">
              <Path>{file.from}</Path> →{" "}
            </span>
          )}
          <Path>{file.path}</Path>
        </span>{" "}
        {file.testMark && <span className="font-semibold text-sm text-warn">{file.testMark} </span>}
        {labels && <span className="text-muted text-sm">{labels}</span>}
      </span>{" "}
      <LineCounts {...file} />
    </span>
  );
}
