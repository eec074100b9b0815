import {
  Dot,
  FileDiff,
  FileText,
  Flag,
  Globe,
  ListChecks,
  ListTodo,
  type LucideIcon,
  MessageSquare,
  Paperclip,
  Pencil,
  Repeat2,
  Terminal,
  User,
} from "lucide-react";
import type { ReactNode } from "react";
import { ActionView } from "@/components/agent-text/action-view";
import { Markdown } from "@/components/agent-text/markdown";
import { OUTPUT_CHARS, Output } from "@/components/agent-text/output";
import { AgentText, Sentence } from "@/components/agent-text/text";
import { Evidence } from "@/components/attachments/evidence";
import { ButtonLink } from "@/components/ui/button";
import { LocalTime } from "@/components/ui/local-time";
import { presentAction } from "@/lib/present/action";
import { type Repeat, repeatTitleOf } from "@/lib/present/fold-repeats";
import type { TimelineEntry } from "@/lib/present/timeline";
import { timelineLink } from "@/lib/present/timeline-query";
import { clip } from "@/lib/text/format";

const ICONS: Record<TimelineEntry["kind"], LucideIcon> = {
  read: FileText,
  edit: Pencil,
  run: Terminal,
  other: Dot,
  message: MessageSquare,
  verdict: ListChecks,
  person: User,
  effect: Globe,
  lifecycle: Flag,
  snapshot: FileDiff,
  item: ListTodo,
};

const LINE = "flex min-h-11 items-start gap-2.5 px-4 py-3 text-sm -outline-offset-2";

function EntrySummary({
  Icon,
  failed,
  at,
  children,
}: {
  Icon: LucideIcon;
  failed?: boolean;
  at: number | null;
  children: ReactNode;
}) {
  return (
    <>
      <Icon aria-hidden className={`mt-0.5 size-4 ${failed ? "text-bad" : "text-muted"}`} />
      <span className="min-w-0 flex-1">
        {at !== null && (
          <span className="float-right mt-0.5 ml-2.5 text-muted text-xs">
            <LocalTime at={at} />
          </span>
        )}
        {children}
      </span>
    </>
  );
}

interface EntryProps {
  runId: string;
  item: TimelineEntry;
  /** `whole`: open and uncut. `cited`: evidence, which links to its place among the rest. */
  view?: "whole" | "cited";
}

export function EntryRow({ runId, item, view }: EntryProps) {
  const { action, output, markdown, note, href, failed, status, evidence = [] } = item;
  const max = view === "whole" ? Infinity : OUTPUT_CHARS;
  const longInput = JSON.stringify(action?.input ?? "").length > max;
  const isCut = longInput || (output ?? markdown ?? "").length > max;
  const line = (
    <EntrySummary Icon={ICONS[item.kind]} failed={failed} at={item.at}>
      <Sentence>{item.title}</Sentence>
      {failed && item.kind !== "verdict" && <span className="font-semibold text-bad"> · failed</span>}
      {status && <span className="text-muted"> · {status === "running" ? "left running" : status}</span>}
      {evidence.length > 0 && (
        <Paperclip role="img" aria-label="With evidence" className="ml-1.5 inline size-3.5 text-muted" />
      )}
      {note && (
        <span className="clear-right line-clamp-2 text-muted">
          <AgentText max={300}>{note}</AgentText>
        </span>
      )}
    </EntrySummary>
  );
  if (!action && !output && !markdown && !href && evidence.length === 0 && view !== "cited")
    return <div className={LINE}>{line}</div>;
  const more = view === "cited" ? "See what led up to it" : isCut ? "Show all of it" : null;
  return (
    <details open={view === "whole"} className={view === "whole" ? "bg-ask-soft/40" : undefined}>
      <summary className={`${LINE} hover:bg-page`}>{line}</summary>
      <div className="space-y-2 px-4 pb-3 text-sm">
        {action && !longInput && <ActionView action={presentAction(action)} />}
        {markdown && <Markdown>{clip(markdown, max)}</Markdown>}
        {output && <Output max={max}>{output}</Output>}
        {evidence.length > 0 && <Evidence entries={evidence} />}
        {href && <ButtonLink href={href}>Open the request</ButtonLink>}
        {more && <ButtonLink href={timelineLink(runId, { event: item.id })}>{more}</ButtonLink>}
      </div>
    </details>
  );
}

export function RepeatRow({ runId, repeat: { items, period, times } }: { runId: string; repeat: Repeat }) {
  const cycle = items.slice(0, period);
  const failed = cycle.some((item) => item.failed);
  const titles = cycle
    .map(repeatTitleOf)
    .map((title, at) => (at === 0 ? title : title.charAt(0).toLowerCase() + title.slice(1)));
  return (
    <details>
      <summary className={`${LINE} hover:bg-page`}>
        <EntrySummary Icon={Repeat2} failed={failed} at={items.at(-1)?.at ?? null}>
          <Sentence>{titles.join(", ")}</Sentence>{" "}
          <span
            className={`whitespace-nowrap rounded-full px-2 py-0.5 font-semibold text-xs ${failed ? "bg-bad-soft text-bad" : "bg-well"}`}
          >
            × {times}
            {failed && ", failing"}
          </span>
        </EntrySummary>
      </summary>
      <div className="ml-6 border-line border-l">
        {items.toReversed().map((item) => (
          <EntryRow key={item.id} runId={runId} item={item} />
        ))}
      </div>
    </details>
  );
}
