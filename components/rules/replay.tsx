import Link from "next/link";
import { VerbatimText } from "@/components/agent-text/text";
import { LocalTime } from "@/components/ui/local-time";
import { Notice } from "@/components/ui/notice";
import type { RulePreview } from "@/lib/protocol/rules";
import { clip, formatHours, plural } from "@/lib/text/format";

function Differences({ different, differentCount, withdrawn }: RulePreview) {
  if (differentCount === 0) {
    return withdrawn > 0 ? null : <p className="text-muted text-sm">Nobody answered any of them differently.</p>;
  }
  return (
    <Notice
      tone="warn"
      title={`${differentCount} of them ${differentCount === 1 ? "was" : "were"} answered differently`}
    >
      {different.map(({ id, by, did, action, at, note }) => (
        <Link key={id} href={`/requests/${id}`} prefetch={false} className="block min-h-11 py-1 hover:underline">
          {by} {did}{" "}
          <code className="font-mono">
            <VerbatimText>{action}</VerbatimText>
          </code>
          , <LocalTime at={at} />
          {note && `: “${clip(note, 200)}”`}
        </Link>
      ))}
    </Notice>
  );
}

export function ActionCounts({ actions, unlisted = 0 }: { actions: RulePreview["actions"]; unlisted?: number }) {
  return (
    <ul className="space-y-1 rounded-xl bg-well px-3 py-2.5 text-sm">
      {actions.map(({ action, count }) => (
        <li key={action} className="flex justify-between gap-3">
          <code dir="ltr" className="min-w-0 font-mono">
            <VerbatimText>{action}</VerbatimText>
          </code>
          <span className="whitespace-nowrap text-muted tabular-nums">× {count}</span>
        </li>
      ))}
      {unlisted > 0 && <li className="text-muted">and {plural(unlisted, "request")} for other actions</li>}
    </ul>
  );
}

/** What a rule would have done to past requests. */
export function Replay({ preview }: { preview: RulePreview }) {
  const { answered, examined, savedMs, actions, overruled, withdrawn } = preview;
  const unlisted = actions.reduce((left, { count }) => left - count, answered);
  return (
    <>
      <p className="font-semibold">
        {examined === 0
          ? "This project has no past requests to replay."
          : `It would have answered ${answered || "none"} of ${plural(examined, "request")}${savedMs >= 1000 ? ` and saved ${formatHours(savedMs)}` : ""}.`}
      </p>
      {actions.length > 0 && <ActionCounts actions={actions} unlisted={unlisted} />}
      {answered > 0 && <Differences {...preview} />}
      {withdrawn > 0 && (
        <p className="text-muted text-sm">
          The agent withdrew {withdrawn} of them. If someone answered at the terminal, Loopwatch does not know how.
        </p>
      )}
      {overruled > 0 && <Notice tone="muted" title={`A reject rule comes first for ${plural(overruled, "request")}`} />}
    </>
  );
}
