"use client";

import { useEffect, useState } from "react";
import { AgentText } from "@/components/agent-text/text";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { ErrorText, Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { Switch } from "@/components/ui/switch";
import { fileAnchor } from "@/lib/present/changed-file";
import type { FileChange, RunChanges } from "@/lib/protocol/changes";
import { MAX_COMMENTS } from "@/lib/protocol/review-limits";
import type { PastReview } from "@/lib/protocol/reviews";
import type { Run } from "@/lib/protocol/runs";
import { plural } from "@/lib/text/format";
import { Comment, Commenting } from "./comments";
import { DIFF_CARD, FileDiff, isSmall } from "./file-diff";
import { FileList } from "./file-list";
import { LineCounts } from "./file-name";
import { LoadState } from "./load-state";
import { LookFirst, weakenings } from "./look-first";
import { useComments } from "./use-comments";
import { useFetched } from "./use-fetched";

interface Props {
  run: Pick<Run, "id" | "changes" | "findings" | "review" | "sharedWith">;
  /** The reader may comment and dismiss. */
  canAct: boolean;
  /** Told the snapshot whose diff is on the screen, which is the one that a review must name. */
  onTreeShown?: (tree: string) => void;
}

function goToDiff(anchor: string) {
  const diff = document.getElementById(anchor);
  const heading = diff?.querySelector("button");
  if (heading?.getAttribute("aria-expanded") === "false") heading.click();
  diff?.scrollIntoView();
  heading?.focus({ preventScroll: true });
}

/** The snapshot stays as it was opened until the reader asks for the latest. */
function useChanges({ id, changes, review }: Props["run"]) {
  const [asked, setAsked] = useState(changes);
  const [wantsSince, setWantsSince] = useState(false);
  // With no file on the screen, there is nothing to swap under the reader.
  if (!asked?.files && asked?.tree !== changes?.tree) setAsked(changes);
  const reviews = useFetched<{ items: PastReview[] }>(`/api/v1/runs/${id}/reviews`, `${review.status} ${review.at}`);
  const reviewed = reviews.data?.items.find(({ mine }) => mine)?.tree;
  const canCompare = Boolean(asked && reviewed && (reviewed !== asked.tree || review.status === "ready"));
  const since = canCompare && wantsSince;
  const query = asked && new URLSearchParams({ tree: asked.tree, ...(since && { since: "review" }) });
  const fetched = useFetched<RunChanges>(query && `/api/v1/runs/${id}/changes?${query}`);
  return {
    fetched,
    reviews: reviews.data?.items ?? [],
    comparing: canCompare ? { since, setWantsSince } : null,
    loadLatest: () => (asked?.tree === changes?.tree ? fetched.retry() : setAsked(changes)),
  };
}

function RunChangesView({ run, canAct, onTreeShown }: Props) {
  const { fetched, reviews, comparing, loadLatest } = useChanges(run);
  const { tree = null, files = [], since } = fetched.data ?? {};
  const { byPath, actions, isFull } = useComments(run.id, reviews, tree);
  useEffect(() => {
    if (tree) onTreeShown?.(tree);
  }, [tree, onTreeShown]);
  const isLoaded = tree !== null;
  useEffect(() => {
    if (isLoaded && location.hash) goToDiff(location.hash.slice(1));
  }, [isLoaded]);

  const eager = isSmall(files);
  const found = isLoaded || fetched.error ? weakenings(run.findings, files) : [];
  const first = new Set(found.flatMap(({ file }) => file ?? []));
  const others = files.filter((file) => !first.has(file));
  const commentsOn = ({ path, from }: FileChange) => byPath.get(path) ?? (from ? byPath.get(from) : undefined);
  const diffOf = (file: FileChange) => (
    <FileDiff key={file.path} file={file} comments={commentsOn(file)} eager={eager} important={first.has(file)} />
  );
  const placed = new Set(files.map(commentsOn));
  const unplaced = fetched.loading ? [] : [...byPath.values()].filter((comments) => !placed.has(comments)).flat();
  const total = (key: "added" | "removed") => files.reduce((sum, file) => sum + file[key], 0);

  return (
    <Commenting value={canAct ? actions : null}>
      {/* Of no height, so that nothing moves under the reader's thumb when it appears. */}
      <div role="status" className="sticky top-2 z-10 h-0">
        {isLoaded && tree !== run.changes?.tree && (
          <div className="flex items-center justify-between gap-3 rounded-2xl border border-ask bg-ask-soft py-1.5 pr-1.5 pl-4 shadow-lg">
            <p className="font-semibold text-ask text-sm">The work has changed since you opened it.</p>
            <Button className="shrink-0" busy={fetched.loading} onClick={loadLatest}>
              Load the latest
            </Button>
          </div>
        )}
        {isFull && <ErrorText>A review holds {MAX_COMMENTS} comments at most. Put the rest in the note.</ErrorText>}
      </div>
      <div>
        <LookFirst found={found} canAct={canAct} diffOf={diffOf} />
        <div className="mt-4 space-y-3 first:mt-0 empty:hidden">
          {comparing && (
            <Switch
              label="Since my last review"
              checked={comparing.since}
              onChange={({ target }) => comparing.setWantsSince(target.checked)}
            />
          )}
          <LoadState {...fetched} />
          {run.sharedWith?.length ? (
            <Notice tone="warn" title="Other runs worked in the same folder">
              Some of these changes may be theirs: <AgentText max={300}>{run.sharedWith.join(", ")}</AgentText>
            </Notice>
          ) : null}
          {!run.changes && <EmptyState title="No snapshot of this run's files has arrived" />}
          {isLoaded && files.length === 0 && (
            <EmptyState title={since ? "Nothing has changed since your last review" : "No file has changed"} />
          )}
        </div>
        {files.length > 1 && (
          <Section
            title={plural(files.length, "file")}
            aside={<LineCounts added={total("added")} removed={total("removed")} />}
          >
            <FileList files={files} onChoose={(path) => goToDiff(fileAnchor(path))} />
          </Section>
        )}
        {others.length > 0 && (
          <Section title={first.size > 0 ? "Other files" : "Diff"} aside={canAct && "Tap a line to comment"}>
            <div className={DIFF_CARD}>{others.map(diffOf)}</div>
          </Section>
        )}
        {unplaced.length > 0 && (
          <Section title="Comments on files that are not in this diff">
            <div className={DIFF_CARD}>
              {unplaced.map((comment) => (
                <Comment key={comment.id} comment={comment} apart="file" />
              ))}
            </div>
          </Section>
        )}
      </div>
    </Commenting>
  );
}

/** A run's diff. It fetches that itself, so a live refresh of the page does not carry it. */
export function ChangesView(props: Props) {
  return (
    <div>
      <RunChangesView key={props.run.id} {...props} />
    </div>
  );
}
