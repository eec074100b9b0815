import { Scale } from "lucide-react";
import { RuleRow } from "@/components/rules/rule-row";
import { ButtonLink } from "@/components/ui/button";
import { CardList } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { requirePerson } from "@/lib/access/require-person";
import { hasRole } from "@/lib/protocol/access";
import { LIMITS } from "@/lib/protocol/limits";
import type { Rule } from "@/lib/protocol/rules";
import { listRules } from "@/lib/rules/read";

export const metadata = { title: "Rules" };

const ENDED_SHOWN = 10;

export default async function RulesPage(props: { searchParams: Promise<{ saved?: string; answered?: string }> }) {
  const mayChange = hasRole((await requirePerson()).role, "reviewer");
  const { saved, answered } = await props.searchParams;
  const list = async (status: Rule["status"], limit: number) => (await listRules({ status, limit })).items;
  const active = await list("active", LIMITS.pageMax);
  const ended = [...(await list("revoked", ENDED_SHOWN)), ...(await list("expired", ENDED_SHOWN))];
  const justSaved = active.find(({ id }) => id === saved);
  return (
    <>
      <PageHeader
        title="Rules"
        description="Standing decisions, so that an agent need not wait for you. Reject beats approve."
        back={{ href: "/settings", label: "Settings" }}
        action={
          mayChange && (
            <ButtonLink variant="primary" href="/settings/rules/new">
              New rule
            </ButtonLink>
          )
        }
      />
      {justSaved && (
        <Notice tone="good" title={`Saved “${justSaved.name}”`}>
          {answered ? `The waiting request was ${justSaved.outcome}.` : "It decides matching requests from now on."}
        </Notice>
      )}
      <Section title="In force">
        {active.length > 0 ? (
          <CardList>
            {active.map((rule) => (
              <RuleRow key={rule.id} rule={rule} mayRevoke={mayChange} />
            ))}
          </CardList>
        ) : (
          <EmptyState
            icon={Scale}
            title="Every approval waits for a person"
            action={<ButtonLink href="/insights">See which cost the most</ButtonLink>}
          />
        )}
      </Section>
      {ended.length > 0 && (
        <Section title="Ended">
          <CardList>
            {ended.map((rule) => (
              <RuleRow key={rule.id} rule={rule} mayRevoke={false} />
            ))}
          </CardList>
        </Section>
      )}
    </>
  );
}
