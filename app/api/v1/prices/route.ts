import { priceOperations } from "@/lib/protocol/operations/prices";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { listPrices, removePrice, setPrice } from "@/lib/server/prices/manage";

export const GET = route(priceOperations.listPrices, async ({ ctx }) =>
  Response.json({ items: await listPrices(ctx) }),
);

export const PUT = route(priceOperations.setPrice, async ({ ctx, body }) => Response.json(await setPrice(ctx, body)));

export const DELETE = route(priceOperations.removePrice, async ({ ctx, query }) =>
  (await removePrice(ctx, query.model)) ? new Response(null, { status: 204 }) : notFound("price"),
);
