import { Refusal } from "@/lib/http/problem";
import { sha256 } from "@/lib/protocol/audit-chain";
import { serverConfig } from "@/lib/server/config";

/** A token of their own, since a scraper should open nothing else, and must get through while the database is away. */
export function permitScraper(headers: Headers): void {
  const { metricsToken } = serverConfig();
  if (!metricsToken) throw new Refusal(404, "metrics_off", "Set LOOPWATCH_METRICS_TOKEN to turn metrics on.");
  const given = /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? "";
  // Hashed, so that the time taken tells nothing about the token.
  if (sha256(given) === sha256(metricsToken)) return;
  throw new Refusal(401, "unauthorized", "Send LOOPWATCH_METRICS_TOKEN as `Authorization: Bearer TOKEN`.");
}
