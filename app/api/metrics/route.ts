import { route } from "@/lib/http/route";
import { permitScraper } from "@/lib/metrics/permit";
import { scrape } from "@/lib/metrics/scrape";
import { serverOperations } from "@/lib/protocol/operations/server";

export const GET = route(serverOperations.metrics, async ({ request }) => {
  permitScraper(request.headers);
  return new Response(await scrape(), { headers: { "content-type": "text/plain; version=0.0.4; charset=utf-8" } });
});
