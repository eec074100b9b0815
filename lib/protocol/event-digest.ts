import { hash } from "node:crypto";
import { canonicalJson } from "../values/json";

export const NO_EVENTS = "0".repeat(64);

/**
 * Adds an event, as the API lists it but for `receivedAt`, to the digest of those before it. A finished run's audit
 * entry pins the result, so this can never change.
 */
export function digestEvent(previous: string, event: object): string {
  const listed = "receivedAt" in event ? { ...event, receivedAt: undefined } : event;
  return hash("sha256", previous + canonicalJson(listed));
}
