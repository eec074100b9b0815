import { sql } from "drizzle-orm";
import type { SpendAmount } from "@/lib/protocol/spend";

/** For a query that aggregates `spendRows` as `call`: the columns of a `SpendAmount`. */
export const amountOfCalls = sql`sum(call.usd) as usd,
  bool_or(call.reported_usd is null and call.usd is not null) as estimated, bool_or(call.usd is null) as partial`;

/** No calls at all cost nothing, whereas calls that have no price cost an unknown amount. */
export function sumAmounts(amounts: SpendAmount[]): SpendAmount {
  const known = amounts.flatMap(({ usd }) => usd ?? []);
  const usd = Number(known.reduce((sum, one) => sum + one, 0).toFixed(10));
  return {
    usd: amounts.length > 0 && known.length === 0 ? null : usd,
    estimated: amounts.some(({ estimated }) => estimated),
    partial: amounts.some(({ partial }) => partial),
  };
}
