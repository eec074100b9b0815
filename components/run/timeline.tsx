import { ButtonLink } from "@/components/ui/button";
import { CardList, Row } from "@/components/ui/card";
import { Chips } from "@/components/ui/chips";
import { TIMELINE_FILTERS, type TimelinePage, type TimelineQuery, timelineLink } from "@/lib/present/timeline-query";
import type { Run } from "@/lib/protocol/runs";
import { EntryRow, RepeatRow } from "./timeline-row";

export function Timeline({ run, page, query }: { run: Run; page: TimelinePage; query: TimelineQuery }) {
  const { show, from, open, evidence } = query;
  const choices = Object.entries(TIMELINE_FILTERS).map(([name, label]) => ({
    label,
    href: timelineLink(run.id, name === "all" ? {} : { show: name }),
    current: name === show && !evidence,
  }));
  const viewOf = (id: string) => (evidence ? "cited" : open && id === from ? "whole" : undefined);
  return (
    <section id="timeline" aria-label="Activity" className="scroll-mt-96 space-y-3">
      <div className="-mt-2 mb-1">
        <Chips label="Activity filter" choices={choices} />
      </div>
      {evidence && <h2 className="px-0.5 font-semibold text-muted text-sm">The finding's evidence</h2>}
      <CardList>
        {page.repeats.length === 0 && (
          <Row className="text-muted text-sm">
            {page.older ? "None in this stretch of the run." : "Nothing of this kind was reported."}
          </Row>
        )}
        {page.repeats.map((repeat) => {
          const [item] = repeat.items;
          return (
            item && (
              <li key={item.id}>
                {repeat.times > 1 ? (
                  <RepeatRow runId={run.id} repeat={repeat} />
                ) : (
                  <EntryRow runId={run.id} item={item} view={viewOf(item.id)} />
                )}
              </li>
            )
          );
        })}
      </CardList>
      <div className="flex gap-2 *:flex-1 empty:hidden">
        {from && <ButtonLink href={timelineLink(run.id, { show })}>Latest</ButtonLink>}
        {page.older && <ButtonLink href={timelineLink(run.id, { show, from: page.older })}>Older</ButtonLink>}
      </div>
    </section>
  );
}
