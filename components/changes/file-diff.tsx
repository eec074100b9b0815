import { ChevronRight } from "lucide-react";
import { memo, useContext, useMemo, useState } from "react";
import { Sentence } from "@/components/agent-text/text";
import { Button } from "@/components/ui/button";
import { parsePatch } from "@/lib/core/changes/parse-patch";
import { fileAnchor, isGenerated, modeSentence, OMITTED } from "@/lib/present/changed-file";
import { diffRows } from "@/lib/present/diff-rows";
import { findRow } from "@/lib/present/line-comments";
import type { FileChange } from "@/lib/protocol/changes";
import { plural } from "@/lib/text/format";
import { groupBy } from "@/lib/values/group-by";
import { Comment, Commenting, type ShownComment } from "./comments";
import { DiffLines } from "./diff-lines";
import { FileName } from "./file-name";

/** Up to this many changed lines in all, nothing is drawn lazily. */
const FEW_LINES = 600;
const NO_ROW = -1;

export const isSmall = (files: FileChange[]) =>
  files.reduce((sum, { added, removed }) => sum + added + removed + 6, 0) <= FEW_LINES;

interface Props {
  file: FileChange;
  comments?: ShownComment[];
  eager: boolean;
  /** Open even if it is generated or deleted. */
  important?: boolean;
}

function readFile(file: FileChange) {
  const [parsed] = parsePatch(file.patch ?? "");
  const rows = diffRows(parsed?.hunks ?? []);
  const isPartial = parsed && (parsed.damaged || parsed.added < file.added || parsed.removed < file.removed);
  const uncompared = file.reverted
    ? "It was among the changes at your last review, and is not listed now."
    : file.patch === null
      ? "It may or may not have changed since your last review."
      : "It could not be compared with your last review, so this is its whole change.";
  const remarks = [
    file.inexact && uncompared,
    file.omitted && !(file.inexact && file.reverted) && OMITTED[file.omitted].sentence,
    parsed && modeSentence(parsed),
    isPartial && "This diff is damaged or cut short, so it may not be the whole change.",
  ].filter((remark) => typeof remark === "string");
  if (remarks.length + rows.length === 0) remarks.push(file.from ? "Its content is the same." : "It has no lines.");
  return { rows, remarks };
}

function FileBody({ file, comments = [], eager }: Props) {
  const actions = useContext(Commenting);
  const { rows, remarks } = useMemo(() => readFile(file), [file]);
  const byRow = groupBy(comments, (one) => findRow(rows, one, one.isSameTree ?? false)?.index ?? NO_ROW);
  return (
    <>
      {remarks.length > 0 && (
        <p className="px-4 pb-2.5 text-muted text-sm">
          <Sentence>{remarks.join(" ")}</Sentence>
        </p>
      )}
      {byRow.get(NO_ROW)?.map((one) => (
        <Comment key={one.id} comment={one} apart="line" />
      ))}
      {rows.length > 0 && <DiffLines path={file.path} rows={rows} comments={byRow} eager={eager} />}
      {rows.length === 0 && actions && comments.every(({ review }) => review) && (
        <Button
          variant="quiet"
          className="-mt-2 mx-4 underline underline-offset-2"
          onClick={() => actions.add(file.path, {})}
        >
          Comment on this file
        </Button>
      )}
    </>
  );
}

/** A file's name, which folds and unfolds its diff. */
export const FileDiff = memo(function FileDiff(props: Props) {
  const { file, comments, important } = props;
  const [chosen, setChosen] = useState<boolean>();
  const isRoutine = isGenerated(file) || file.status === "deleted" || (file.patch === null && !file.inexact);
  const isOpen = chosen ?? (important || comments !== undefined || !isRoutine);
  const more = !isOpen && comments ? [plural(comments.length, "comment")] : [];
  return (
    <div id={fileAnchor(file.path)}>
      <h3>
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => setChosen(!isOpen)}
          className="flex min-h-11 w-full items-center gap-1 py-2 pr-4 pl-2 -outline-offset-2 hover:bg-page"
        >
          <ChevronRight aria-hidden className={`size-4 text-edge ${isOpen ? "rotate-90" : ""}`} />
          <FileName file={file} more={more} />
        </button>
      </h3>
      {isOpen && <FileBody {...props} />}
    </div>
  );
});

export const DIFF_CARD = "divide-y divide-line overflow-hidden rounded-2xl border border-line bg-card";
