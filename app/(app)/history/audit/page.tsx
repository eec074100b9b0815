import { notFound } from "next/navigation";
import { AuditEntry } from "@/components/audit/entry";
import { ExportButton } from "@/components/audit/export-button";
import { AuditFilter } from "@/components/audit/filter";
import { ButtonLink } from "@/components/ui/button";
import { CardList } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { requirePerson } from "@/lib/access/require-person";
import { listAudit } from "@/lib/audit/read";
import { auditPublicKey } from "@/lib/audit/sign";
import { isRefusal } from "@/lib/http/problem";
import { auditQuery } from "@/lib/protocol/audit";
import { cleanText, mapTexts } from "@/lib/protocol/json";

export const metadata = { title: "Audit log" };

export default async function AuditPage({ searchParams }: { searchParams: Promise<Record<string, string>> }) {
  await requirePerson();
  const given = mapTexts(await searchParams, cleanText);
  const query = auditQuery.safeParse(given).data ?? notFound();
  const { items, next } = await listAudit(query).catch((error: unknown) =>
    isRefusal(error) ? notFound() : Promise.reject(error),
  );
  return (
    <div className="max-w-3xl">
      <PageHeader
        title="Audit log"
        description={query.runId ? "Who did what in one run, newest first." : "Who did what, newest first."}
        back={{ href: "/history", label: "History" }}
        action={<ExportButton publicKey={await auditPublicKey()} />}
      />
      <div className="grid gap-3">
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
