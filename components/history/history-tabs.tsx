import type { ReactNode } from "react";
import { Chips } from "@/components/ui/chips";
import { PageHeader } from "@/components/ui/page-header";
import { linkTo } from "./labels";

const TABS = [
  { label: "Runs", path: "/history", searchable: true },
  { label: "Decisions", path: "/history/decisions", searchable: true },
  { label: "Audit log", path: "/history/audit", searchable: false },
];

interface Props {
  path: string;
  /** Filters that carry over to the other searchable list. */
  shared?: Record<string, string | undefined>;
  /** A way to export this list. */
  download: ReactNode;
}

/** The top of each of History's lists. */
export function HistoryTabs({ path, shared = {}, download }: Props) {
  const choices = TABS.map((tab) => ({
    label: tab.label,
    href: linkTo(tab.path, tab.searchable ? shared : {}),
    current: tab.path === path,
  }));
  return (
    <>
      <PageHeader title="History" />
      <div className="-mt-4 mb-2 flex items-center justify-between gap-1">
        <Chips label="List" choices={choices} />
        {download}
      </div>
    </>
  );
}
