import { notFound } from "next/navigation";
import { AuditEntry } from "@/components/audit/entry";
import { ExportButton } from "@/components/audit/export-button";
import { AuditFilter } from "@/components/audit/filter";
import { HistoryTabs } from "@/components/history/history-tabs";
import { ButtonLink } from "@/components/ui/button";
import { CardList } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { auditQuery } from "@/lib/protocol/audit";
import { listAudit } from "@/lib/server/audit/read";
import { auditPublicKey } from "@/lib/server/audit/sign";
import { requirePerson } from "@/lib/server/http/page-context";
import { isHttpError } from "@/lib/server/platform/problem";
import { cleanText, mapTexts } from "@/lib/values/json";

export default async function AuditPage({ searchParams }: { searchParams: Promise<Record<string, string>> }) {
  const ctx = await requirePerson();
  const given = mapTexts(await searchParams, cleanText);
  const query = auditQuery.safeParse(given).data ?? notFound();
  const { items, next } = await listAudit(ctx, query).catch((error: unknown) =>
    isHttpError(error) ? notFound() : Promise.reject(error),
  );
  return (
    <div className="max-w-3xl">
      <HistoryTabs path="/history/audit" download={<ExportButton publicKey={await auditPublicKey(ctx)} />} />
      <div className="grid gap-2">
        {query.runId && <p className="px-0.5 text-muted text-sm">Who did what in one run.</p>}
        <AuditFilter action={query.action} runId={query.runId} />
        {items.length > 0 ? (
          <CardList>
            {items.map((item) => (
              <AuditEntry key={item.seq} item={item} />
            ))}
          </CardList>
        ) : (
          <EmptyState title="Nothing of this kind has happened yet" />
        )}
        {next && (
          <ButtonLink href={`/history/audit?${new URLSearchParams({ ...given, cursor: next })}`}>
            Older entries
          </ButtonLink>
        )}
      </div>
    </div>
  );
}
