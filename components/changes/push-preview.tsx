import { AgentText, Sentence } from "@/components/agent-text/text";
import { keyedByIndex } from "@/components/ui/keyed";
import { Notice } from "@/components/ui/notice";
import type { PushPreview as Push } from "@/lib/protocol/changes";
import type { AgentRequest } from "@/lib/protocol/requests";
import { plural } from "@/lib/text/format";
import { LineCounts } from "./file-name";
import { PushFiles } from "./push-files";

const SHOWN_COMMITS = { short: 2, full: 50 };

function Totals({
  push: { remote, branch, commits, commitCount = commits.length, files = [], truncated },
}: {
  push: Push;
}) {
  const total = (key: "added" | "removed") => files.reduce((sum, file) => sum + (file[key] ?? 0), 0);
  const target = [remote, branch].filter(Boolean).join("/");
  return (
    <p className="flex items-baseline justify-between gap-3 text-sm">
      <span className="min-w-0">
        <span className="font-semibold">{commitCount > 0 ? plural(commitCount, "commit") : "No new commits"}</span>
        {target && <AgentText max={200}>{` ${commitCount > 0 ? "to" : "for"} ${target}`}</AgentText>}
        {files.length > 0 && ` · ${truncated ? "at least " : ""}${plural(files.length, "file")}`}
      </span>{" "}
      <LineCounts added={total("added")} removed={total("removed")} />
    </p>
  );
}

/** What a `git push` would send. Nothing for any other request. `short` is for a card, and has no files. */
export function PushPreview({
  request,
  short = false,
}: {
  request: Pick<AgentRequest, "id" | "push">;
  short?: boolean;
}) {
  const { push } = request;
  if (!push) return null;
  const { commits, commitCount = commits.length, files = [], discards, uncommitted, caveat } = push;
  const shown = commits.slice(0, SHOWN_COMMITS[short ? "short" : "full"]);
  const sensitive = files.filter(({ omitted, status }) => omitted === "sensitive" && status !== "deleted");
  const commitRow = ({ id, subject }: Push["commits"][number]) => (
    <li className={short ? "truncate" : undefined}>
      <code className="font-mono text-[0.8125rem] text-muted">{id.slice(0, 7)}</code>{" "}
      <AgentText max={300}>{subject}</AgentText>
    </li>
  );
  return (
    <div className="space-y-2">
      {discards ? <Notice tone="bad" title={`It would discard ${plural(discards, "commit")} on the remote`} /> : null}
      {sensitive.length > 0 && (
        <Notice tone="warn" title={`It sends ${plural(sensitive.length, "file")} that may hold secrets`}>
          <AgentText max={200}>{sensitive.map(({ path }) => path).join(", ")}</AgentText>
        </Notice>
      )}
      <div>
        <Totals push={push} />
        {shown.length > 0 && (
          <ul className="mt-0.5 space-y-0.5 text-sm">
            {keyedByIndex(shown.map(commitRow))}
            {commitCount > shown.length && <li className="text-muted">and {commitCount - shown.length} more</li>}
          </ul>
        )}
      </div>
      {caveat && (
        <p className="text-sm text-warn">
          <Sentence>{caveat}</Sentence>
        </p>
      )}
      {uncommitted ? (
        <p className="text-muted text-sm">
          {plural(uncommitted, "file has", "files have")} changes that are not committed
          {caveat ? "" : ", and would stay behind"}.
        </p>
      ) : null}
      {!short && <PushFiles requestId={request.id} files={files} hasDiff={push.patch !== undefined} />}
    </div>
  );
}
