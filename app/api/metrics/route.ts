import { serverOperations } from "@/lib/protocol/operations/server";
import { asServer } from "@/lib/server/context/context";
import { route } from "@/lib/server/http/route";
import { permitScraper } from "@/lib/server/metrics/permit";
import { scrape } from "@/lib/server/metrics/scrape";

export const GET = route(serverOperations.metrics, async ({ ctx, request }) => {
  permitScraper(ctx, request.headers);
  return new Response(await scrape(asServer(ctx)), {
    headers: { "content-type": "text/plain; version=0.0.4; charset=utf-8" },
  });
});
