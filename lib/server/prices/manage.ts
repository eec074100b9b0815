import { and, eq, inArray, isNotNull, not, sql } from "drizzle-orm";
import { prices, spend } from "@/db/schema/money";
import { runs } from "@/db/schema/runs";
import type { ModelPrice, Price, PriceInput } from "@/lib/protocol/prices";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { projectInScope, runInScope, seesEveryProject } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { CHANGED } from "@/lib/server/platform/bus";
import { refusedField } from "@/lib/server/platform/problem";
import { namesOf, plainName } from "@/lib/server/price-lookup/names";
import { ownPrice } from "@/lib/server/price-lookup/price-of";
import { tablePrice } from "@/lib/server/price-lookup/table";
import { rejudgeRuns } from "@/lib/server/runs/log/rejudge";
import { canonicalJson } from "@/lib/values/json";

/** They are read with every run that is locked. */
const MAX_PRICES = 200;
const LISTED_MODELS = 500;

/** The models that the caller's runs have used, and any other that an owner has priced. Those with no price come first. */
export async function listPrices(ctx: Context): Promise<ModelPrice[]> {
  const own = Object.fromEntries((await ctx.db.select().from(prices)).map(({ model, price }) => [model, price]));
  const lastUsed = sql`max(${spend.at})`.mapWith(spend.at);
  const used = await ctx.db
    .select({ model: sql<string>`${spend.model}`, at: lastUsed })
    .from(spend)
    .where(and(runInScope(ctx, spend.runId), isNotNull(spend.model), not(spend.isTotal)))
    .groupBy(spend.model)
    .orderBy(sql`${lastUsed} desc`)
    .limit(LISTED_MODELS);
  const lastUses = new Map<string, string | null>();
  for (const { model, at } of used)
    if (!lastUses.has(plainName(model))) lastUses.set(plainName(model), at.toISOString());
  // A price for a model that the caller's runs have not used may be for one that only a hidden project knows of.
  const priced = seesEveryProject(ctx.caller) ? Object.keys(own).sort() : [];
  for (const model of priced) if (!lastUses.has(model)) lastUses.set(model, null);
  return [...lastUses]
    .map(([model, lastUsedAt]): ModelPrice => {
      const set = ownPrice(own, model);
      if (set) return { model, price: set, from: Object.hasOwn(own, model) ? "owner" : "similar", lastUsedAt };
      const price = tablePrice(model, ctx.clock.now(), 0);
      return { model, price, from: price && "table", lastUsedAt };
    })
    .sort((a, b) => Number(a.price !== null) - Number(b.price !== null));
}

/** Has the stored runs that used the model folded again. */
async function reprice(tx: Tx<Person>, name: string): Promise<void> {
  const used = await tx.db
    .selectDistinct({ projectId: runs.projectId, model: spend.model })
    .from(spend)
    .innerJoin(runs, eq(runs.id, spend.runId))
    .where(projectInScope(tx, runs.projectId));
  const affected = used.flatMap(({ projectId, model }) =>
    model && namesOf(model).includes(name) ? { projectId, model } : [],
  );
  const models = [...new Set(affected.map(({ model }) => model))];
  const usedIt = sql`exists (select from ${spend} where run_id = ${runs}.id and ${inArray(spend.model, models)})`;
  for (const projectId of [...new Set(affected.map((one) => one.projectId))].sort())
    await rejudgeRuns(tx, projectId, usedIt);
}

async function changed(tx: Tx<Person>, model: string, before: Price | undefined, after: Price | undefined) {
  await reprice(tx, model);
  tx.announce(CHANGED);
  const action = after ? "price.set" : "price.removed";
  recordAudit(tx, { action, actor: tx.caller, subject: "prices", detail: { model, before, after } });
}

export function setPrice(ctx: Context<Person>, { model: given, ...price }: PriceInput): Promise<PriceInput> {
  const model = plainName(given);
  const refuse = (message: string) => refusedField(422, "invalid_price", { field: "model", code: "invalid", message });
  if (!model) throw refuse("Enter the model's name.");
  return transact(ctx, "main", async (tx) => {
    const [before] = await tx.db.select().from(prices).where(eq(prices.model, model)).for("update");
    if (!before && (await tx.db.$count(prices)) >= MAX_PRICES)
      throw refuse(`At most ${MAX_PRICES} models can have a price of your own. Remove one first.`);
    if (!before || canonicalJson(before.price) !== canonicalJson(price)) {
      await tx.db.insert(prices).values({ model, price }).onConflictDoUpdate({ target: prices.model, set: { price } });
      await changed(tx, model, before?.price, price);
    }
    return { model, ...price };
  });
}

/** The table's price applies again, if it has one. False if no owner had set one. */
export function removePrice(ctx: Context<Person>, model: string): Promise<boolean> {
  return transact(ctx, "main", async (tx) => {
    const [removed] = await tx.db
      .delete(prices)
      .where(eq(prices.model, plainName(model)))
      .returning();
    if (removed) await changed(tx, removed.model, removed.price, undefined);
    return removed !== undefined;
  });
}
