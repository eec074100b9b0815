import type { ComponentProps } from "react";
import { Card } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { StatusLabel } from "@/components/ui/status-label";
import { whyUnpriced } from "@/lib/core/prices";
import { type BudgetToday, formatCost } from "@/lib/present/cost";
import { formatUsd } from "@/lib/present/run";

interface Props {
  amount: ComponentProps<"input">;
  timeZone: ComponentProps<"input">;
  today: BudgetToday | null;
}

export function BudgetFields({ amount, timeZone, today }: Props) {
  const spent = today && formatCost(today.spent);
  return (
    <Card className="grid gap-3">
      <Field
        {...amount}
        label="Daily budget, in US$"
        type="number"
        inputMode="decimal"
        step="any"
        min={0.0001}
        max={1e12}
        placeholder="No budget"
        hint="For all of the project's runs together. At the budget they pause until the next day, and you are asked once."
      />
      {amount.value && (
        <Field {...timeZone} label="Its day begins at midnight in" required autoCapitalize="none" spellCheck={false} />
      )}
      {today && spent && (
        <p className="text-sm">
          Spent today: {spent}.{today.raisedToUsd && ` Raised to ${formatUsd(today.raisedToUsd)} for today.`}
        </p>
      )}
      {today?.holding && <StatusLabel tone="warn">The budget is reached, and runs are paused</StatusLabel>}
      {today?.spent.partial && !today.holding && (
        <StatusLabel tone="warn">The budget cannot hold, because {whyUnpriced(today.spent)}</StatusLabel>
      )}
    </Card>
  );
}
