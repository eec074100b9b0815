import { Scale } from "lucide-react";
import { RuleRow } from "@/components/rules/rule-row";
import { ButtonLink } from "@/components/ui/button";
import { CardList } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { LIMITS } from "@/lib/protocol/limits";
import type { Rule } from "@/lib/protocol/rules";
import { requirePerson } from "@/lib/server/http/page-context";
import { ruleProjectChoices } from "@/lib/server/projects/list";
import { listRules } from "@/lib/server/rules/read";
import { mayRevoke } from "@/lib/server/rules/revoke";

export const metadata = { title: "Rules" };

const ENDED_SHOWN = 10;

export default async function RulesPage(props: { searchParams: Promise<{ saved?: string; answered?: string }> }) {
  const ctx = await requirePerson();
  const mayMake = (await ruleProjectChoices(ctx)).length > 0;
  const { saved, answered } = await props.searchParams;
  const list = async (status: Rule["status"], limit: number) => (await listRules(ctx, { status, limit })).items;
  const active = await list("active", LIMITS.pageMax);
  const ended = [...(await list("revoked", ENDED_SHOWN)), ...(await list("expired", ENDED_SHOWN))];
  const count = Number(answered);
  const allSaved = active.filter(({ id }) => String(saved).split(",").includes(id));
  const [justSaved, another] = allSaved;
  return (
    <>
      <PageHeader
        title="Rules"
        description="Standing decisions, so that an agent need not wait for you. Reject beats approve."
        back={{ href: "/settings", label: "Settings" }}
        action={
          mayMake && (
            <ButtonLink variant="primary" href="/settings/rules/new">
              New rule
            </ButtonLink>
          )
        }
      />
      {justSaved && (
        <Notice tone="good" title={another ? `Saved ${allSaved.length} rules` : `Saved “${justSaved.name}”`}>
          {count > 0
            ? `${count === 1 ? "The waiting request was" : `${count} waiting requests were`} ${justSaved.outcome}.`
            : `${another ? "They decide" : "It decides"} matching requests from now on.`}
        </Notice>
      )}
      <Section title="In force">
        {active.length > 0 ? (
          <CardList>
            {active.map((rule) => (
              <RuleRow key={rule.id} rule={rule} mayRevoke={mayRevoke(ctx.caller, rule)} />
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
