import { notFound } from "next/navigation";
import { Sentence, Words } from "@/components/agent-text/text";
import { RuleForm } from "@/components/rules/rule-form";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { requirePerson } from "@/lib/access/require-person";
import { listProjects } from "@/lib/projects/list";
import { draftFromRequest } from "@/lib/rules/draft-from";

export const metadata = { title: "New rule" };

export default async function NewRulePage(props: { searchParams: Promise<{ request?: string; outcome?: string }> }) {
  await requirePerson("reviewer");
  const { request, outcome } = await props.searchParams;
  const source = request ? await draftFromRequest(String(request)) : null;
  if (request && !source) notFound();
  return (
    <>
      <PageHeader
        title="New rule"
        description={
          source && (
            <span className="line-clamp-2">
              From “<Words max={200}>{source.title}</Words>”
            </span>
          )
        }
        back={
          source?.pending
            ? { href: `/requests/${source.request}`, label: "Request" }
            : { href: "/settings/rules", label: "Rules" }
        }
      />
      {source?.why && (
        <div className="mb-3">
          <Notice tone="warn" title="No rule can approve this request">
            <Sentence>{source.why}</Sentence>
          </Notice>
        </div>
      )}
      <RuleForm
        key={source?.request}
        source={source}
        projects={(await listProjects()).map(({ name }) => name)}
        outcome={outcome === "rejected" ? outcome : "approved"}
      />
    </>
  );
}
