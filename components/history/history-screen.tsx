import { History, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { CardList } from "@/components/ui/card";
import { DownloadLink } from "@/components/ui/download-link";
import { EmptyState } from "@/components/ui/empty-state";
import { HistoryTabs } from "./history-tabs";
import { type Filter, linkTo } from "./labels";
import { Search } from "./search";

const LISTS = {
  runs: { path: "/history", placeholder: "Words, commit, PR" },
  decisions: { path: "/history/decisions", placeholder: "Words or commit" },
};

interface Props {
  list: keyof typeof LISTS;
  address: { given: Record<string, string>; cursor?: string; fault?: string };
  filters: Filter[];
  rows: ReactNode[];
  next: string | null;
}

export function HistoryScreen({ list, address: { given, cursor, fault }, filters, rows, next }: Props) {
  const { path, placeholder } = LISTS[list];
  const { q, project, from, to } = given;
  const empty =
    Object.keys(given).length > 0 || cursor ? (
      <EmptyState
        icon={SearchX}
        title={fault ? "This address has a filter that cannot be read" : `No ${list} match`}
        action={<ButtonLink href={path}>Show all {list}</ButtonLink>}
      >
        {fault ?? (q && "A search finds whole words, and a commit by 7 characters or more.")}
      </EmptyState>
    ) : (
      <EmptyState icon={History} title={`No ${list} yet`} />
    );
  return (
    <div className="max-w-3xl">
      <HistoryTabs
        path={path}
        shared={{ q, project, from, to }}
        download={rows.length > 0 && <DownloadLink href={linkTo(`/api/v1/${list}.csv`, given)}>CSV</DownloadLink>}
      />
      <div className="space-y-2">
        <Search {...{ path, given, filters, placeholder }} />
        {rows.length > 0 ? <CardList>{rows}</CardList> : empty}
        <div className="flex gap-2 *:flex-1">
          {cursor && <ButtonLink href={linkTo(path, given)}>Latest</ButtonLink>}
          {next && <ButtonLink href={linkTo(path, { ...given, cursor: next })}>Older</ButtonLink>}
        </div>
      </div>
    </div>
  );
}
