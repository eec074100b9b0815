import { notFound } from "next/navigation";
import { AgentText, Sentence } from "@/components/agent-text/text";
import { RuleForm } from "@/components/rules/rule-form";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { requirePerson } from "@/lib/server/http/page-context";
import { ruleProjectChoices } from "@/lib/server/projects/list";
import { draftFromRequest } from "@/lib/server/rules/draft-from";

export const metadata = { title: "New rule" };

export default async function NewRulePage(props: { searchParams: Promise<{ request?: string; outcome?: string }> }) {
  const ctx = await requirePerson();
  const projects = await ruleProjectChoices(ctx);
  const { request, outcome } = await props.searchParams;
  const source = request ? await draftFromRequest(ctx, String(request)) : null;
  if (projects.length === 0 || (request && !(source && projects.includes(source.project)))) notFound();
  return (
    <>
      <PageHeader
        title="New rule"
        description={
          source && (
            <span className="line-clamp-2">
              From “<AgentText max={200}>{source.title}</AgentText>”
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
        projects={projects}
        outcome={outcome === "rejected" ? outcome : "approved"}
      />
    </>
  );
}
