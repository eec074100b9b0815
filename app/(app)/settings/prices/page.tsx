import { PriceButton } from "@/components/prices/price-button";
import { PriceList } from "@/components/prices/price-list";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { requirePerson } from "@/lib/server/http/page-context";
import { listPrices } from "@/lib/server/prices/manage";

export default async function PricesPage() {
  const ctx = await requirePerson();
  const canChange = ctx.caller.role === "owner";
  const models = await listPrices(ctx);
  const [unpriced, priced] = [models.filter(({ price }) => !price), models.filter(({ price }) => price)];
  return (
    <>
      <PageHeader
        title="Prices"
        description="Where an agent reports no cost, it is estimated from its tokens at API prices. A subscription is not billed this way."
        back={{ href: "/settings", label: "Settings" }}
      />
      {unpriced.length > 0 && (
        <Section title="Models with no price" aside={!canChange && "Only an owner can set one"}>
          <PriceList models={unpriced} canChange={canChange} />
          <p className="px-0.5 text-muted text-sm">
            Their tokens count toward no total, cost limit or budget, unless the agent reports a cost.
          </p>
        </Section>
      )}
      {priced.length > 0 && (
        <Section title="For a million tokens">
          <PriceList models={priced} canChange={canChange} />
        </Section>
      )}
      {models.length === 0 && (
        <EmptyState title="No model has been used yet">Each model that a run reports is listed here.</EmptyState>
      )}
      {canChange && (
        <div className="mt-4">
          <PriceButton />
        </div>
      )}
    </>
  );
}
