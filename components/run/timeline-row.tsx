import {
  Dot,
  FileText,
  Flag,
  Globe,
  ListChecks,
  type LucideIcon,
  MessageSquare,
  Pencil,
  Repeat2,
  Terminal,
  User,
} from "lucide-react";
import type { ReactNode } from "react";
import { ActionView } from "@/components/agent-text/action-view";
import { Markdown } from "@/components/agent-text/markdown";
import { OUTPUT_CHARS, Output } from "@/components/agent-text/output";
import { Sentence, Words } from "@/components/agent-text/text";
import { ButtonLink } from "@/components/ui/button";
import { LocalTime } from "@/components/ui/local-time";
import { presentAction } from "@/lib/protocol/present/action";
import { gistOf, type Repeat } from "@/lib/protocol/present/fold-repeats";
import type { Item } from "@/lib/protocol/present/timeline";
import { timelineLink } from "@/lib/protocol/present/timeline-query";
import { clip } from "@/lib/protocol/text";

const ICONS: Record<Item["kind"], LucideIcon> = {
  read: FileText,
  edit: Pencil,
  run: Terminal,
  other: Dot,
  message: MessageSquare,
  verdict: ListChecks,
  person: User,
  effect: Globe,
  life: Flag,
};

const LINE = "flex min-h-11 items-start gap-2.5 px-4 py-3 text-sm -outline-offset-2";

function Line({ Icon, failed, at, children }: { Icon: LucideIcon; failed?: boolean; at: number; children: ReactNode }) {
  return (
    <>
      <Icon aria-hidden className={`mt-0.5 size-4 ${failed ? "text-bad" : "text-muted"}`} />
      <span className="min-w-0 flex-1">{children}</span>
      <span className="mt-0.5 text-muted text-xs">
        <LocalTime at={at} />
      </span>
    </>
  );
}

interface ItemProps {
  runId: string;
  item: Item;
  /** `whole`: open and uncut. `cited`: evidence, which links to its place among the rest. */
  view?: "whole" | "cited";
}

export function ItemRow({ runId, item, view }: ItemProps) {
  const { action, output, markdown, note, href, failed } = item;
  const max = view === "whole" ? Infinity : OUTPUT_CHARS;
  const longInput = JSON.stringify(action?.input ?? "").length > max;
  const isCut = longInput || (output ?? markdown ?? "").length > max;
  const line = (
    <Line Icon={ICONS[item.kind]} failed={failed} at={item.at}>
      <Sentence>{item.title}</Sentence>
      {failed && item.kind !== "verdict" && <span className="font-semibold text-bad"> · failed</span>}
      {note && (
        <span className="line-clamp-2 text-muted">
          <Words max={300}>{note}</Words>
        </span>
      )}
    </Line>
  );
  if (!action && !output && !markdown && !href && view !== "cited") return <div className={LINE}>{line}</div>;
  const more = view === "cited" ? "See what led up to it" : isCut ? "Show all of it" : null;
  return (
    <details open={view === "whole"} className={view === "whole" ? "bg-ask-soft/40" : undefined}>
      <summary className={`${LINE} hover:bg-page`}>{line}</summary>
      <div className="space-y-2 px-4 pb-3 text-sm">
        {action && !longInput && <ActionView action={presentAction(action)} />}
        {markdown && <Markdown>{clip(markdown, max)}</Markdown>}
        {output && <Output max={max}>{output}</Output>}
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
    .map(gistOf)
    .map((title, at) => (at === 0 ? title : title.charAt(0).toLowerCase() + title.slice(1)));
  return (
    <details>
      <summary className={`${LINE} hover:bg-page`}>
        <Line Icon={Repeat2} failed={failed} at={items.at(-1)?.at ?? 0}>
          <Sentence>{titles.join(", ")}</Sentence>{" "}
          <span
            className={`whitespace-nowrap rounded-full px-2 py-0.5 font-semibold text-xs ${failed ? "bg-bad-soft text-bad" : "bg-well"}`}
          >
            × {times}
            {failed && ", failing"}
          </span>
        </Line>
      </summary>
      <div className="ml-6 border-line border-l">
        {items.toReversed().map((item) => (
          <ItemRow key={item.id} runId={runId} item={item} />
        ))}
      </div>
    </details>
  );
}
