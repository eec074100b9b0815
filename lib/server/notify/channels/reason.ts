import type { Address } from "@/lib/protocol/notify";
import { clip } from "@/lib/text/format";
import type { Reply } from "./post";

const MAX_CHARS = 160;
/** Longer than any word or error code, so it may be a key. */
const LONG_WORD = /\S{40,}/g;

/** The first of these fields that a JSON reply has as text. */
export function fieldIn({ body }: Reply, ...names: string[]): string | undefined {
  try {
    const fields = JSON.parse(body);
    return names.map((name) => fields[name]).find((value) => typeof value === "string");
  } catch {
    return undefined;
  }
}

/** A reply that is one line of text, and so neither JSON nor a proxy's page. */
export const lineIn = ({ body }: Reply) => (/^[^<{[\n]+$/.test(body.trim()) ? body.trim() : undefined);

/** A service's reason, fit to be stored and shown: it may echo the secrets that it was sent. */
export function withoutSecrets(reason: string, address: Address): string {
  const { pathname, search, searchParams, password } = new URL(address.url);
  const token = address.channel === "ntfy" ? address.token : undefined;
  const secrets = [search.slice(1), ...searchParams.values(), token, password, pathname.split("/").at(-1)];
  const hidden = secrets.reduce<string>((text, secret) => (secret ? text.replaceAll(secret, "…") : text), reason);
  const line = hidden.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return clip(line.replace(LONG_WORD, "…"), MAX_CHARS).replace(/\.$/, "");
}
