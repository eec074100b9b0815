import Link from "next/link";
import { StatusLabel } from "@/components/ui/status-label";
import { formatAmount } from "@/lib/core/limits";
import { whyUnpriced } from "@/lib/core/prices";
import type { Cost } from "@/lib/protocol/runs";

interface Props {
  limitUsd: number | undefined;
  cost: Cost;
  isOwner: boolean;
}

/** Says so if a cost limit leaves out tokens, for want of a price. */
export function LimitCannotHold({ limitUsd, cost, isOwner }: Props) {
  if (!limitUsd || !cost.partial) return null;
  return (
    <p className="wrap-anywhere px-0.5 text-sm">
      <StatusLabel tone="warn">
        The cost limit of {formatAmount("costUsd", limitUsd)} cannot hold, because {whyUnpriced(cost)}.
      </StatusLabel>{" "}
      {isOwner && cost.unpricedModels.length > 0 && (
        <Link
          href="/settings/prices"
          prefetch={false}
          className="-my-3 inline-block whitespace-nowrap py-3 underline underline-offset-2"
        >
          Add a price
        </Link>
      )}
    </p>
  );
}
