import Link from "next/link";
import { LinkPending } from "@/components/ui/link-pending";
import { RUN_TABS, type RunTab, tabLink } from "@/lib/present/run-tabs";
import type { Run } from "@/lib/protocol/runs";
import { FollowAnchor } from "./follow-anchor";

export function RunTabs({ run, tabs, current }: { run: Run; tabs: RunTab[]; current: RunTab }) {
  if (tabs.length < 2) return null;
  return (
    <nav aria-label="Run" className="-mt-3 mb-4">
      <div
        className={`flex border-line border-b ${tabs.length > 3 ? "justify-between sm:justify-start sm:gap-x-6" : "gap-x-6"}`}
      >
        {tabs.map((tab, at) => (
          <Link
            key={tab}
            href={tabLink(run.id, tab)}
            prefetch={false}
            data-shortcut={at + 1}
            aria-current={tab === current ? "page" : undefined}
            className="-mb-px flex min-h-11 min-w-11 items-center whitespace-nowrap border-transparent border-b-2 text-muted -outline-offset-2 hover:text-ink aria-[current]:border-ink aria-[current]:font-semibold aria-[current]:text-ink max-[359px]:text-sm"
          >
            {RUN_TABS[tab]}
            {tab === "changes" && ` ${run.changes?.files}`}
            <LinkPending />
          </Link>
        ))}
      </div>
      <FollowAnchor runId={run.id} />
    </nav>
  );
}
