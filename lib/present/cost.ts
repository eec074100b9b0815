import type { Cost } from "@/lib/protocol/runs";
import { formatUsd } from "./run";

/** "$2.10" as reported, "about $2.10" with an estimate in it, "over $2.10" where some tokens have no price. */
export function formatCost(cost: Pick<Cost, "usd" | "estimated" | "partial">, format = formatUsd): string | null {
  if (cost.usd === null || (cost.partial && cost.usd < 0.005)) return null;
  const amount = format(cost.usd);
  if (cost.partial) return `over ${amount}`;
  return cost.estimated && !amount.startsWith("<") ? `about ${amount}` : amount;
}

/** How a project stands against its daily budget. */
export interface BudgetToday {
  spent: Cost;
  raisedToUsd: number | null;
  holding: boolean;
}

/** Without cents from `wholeFrom` dollars up, unless it is exact. "Over" rounds down, so that it stays true. */
export function formatTotal(cost: Pick<Cost, "usd" | "estimated" | "partial">, wholeFrom = 100): string | null {
  if ((cost.usd ?? 0) < wholeFrom || !(cost.estimated || cost.partial)) return formatCost(cost);
  return formatCost(cost, (usd) => `$${(cost.partial ? Math.floor(usd) : Math.round(usd)).toLocaleString("en-US")}`);
}
