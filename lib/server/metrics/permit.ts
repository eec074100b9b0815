import type { Context } from "@/lib/server/context/context";
import type { IncomingHeaders } from "@/lib/server/platform/incoming";
import { HttpError } from "@/lib/server/platform/problem";
import { sha256 } from "@/lib/text/hash";

/** A token of their own, since a scraper should open nothing else, and must get through while the database is away. */
export function permitScraper(ctx: Context, headers: IncomingHeaders): void {
  const { metricsToken } = ctx.config;
  if (!metricsToken) throw new HttpError(404, "metrics_off", "Set LOOPWATCH_METRICS_TOKEN to turn metrics on.");
  const given = /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? "";
  // Hashed, so that the time taken tells nothing about the token.
  if (sha256(given) === sha256(metricsToken)) return;
  throw new HttpError(401, "unauthorized", "Send LOOPWATCH_METRICS_TOKEN as `Authorization: Bearer TOKEN`.");
}
