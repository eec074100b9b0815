import { unescape as unescapeUrl } from "node:querystring";
import { format, stripVTControlCharacters } from "node:util";
import pino from "pino";
import { isOutage, rootCause } from "@/db/errors";
import { MASK, maskSecrets } from "@/lib/protocol/secrets";

const SINGLE_USE_LINK = /(\/(?:setup|invite|pair)\/)[\w-]{32}/g;

/** Secrets that the operator chose have no shape to be known by. A short one would blank out ordinary words. */
function configuredSecrets(): string[] {
  const named = Object.entries(process.env).filter(([name]) =>
    /^(LOOPWATCH_.*(TOKEN|PASSWORD)|PGPASSWORD)$/.test(name),
  );
  const inUrl = /^\w+:\/\/[^:/]*:(.+)@/.exec(process.env.DATABASE_URL ?? "")?.[1] ?? "";
  return [...named.map(([, value]) => value ?? ""), inUrl, unescapeUrl(inUrl)].filter(({ length }) => length >= 8);
}

function scrub(text: string): string {
  const known = configuredSecrets().reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
  return maskSecrets(known).replace(SINGLE_USE_LINK, `$1${MASK}`);
}

function describeError(thrown: unknown) {
  const error = rootCause(thrown);
  const code = "code" in error ? error.code : undefined;
  // Postgres's class 22 quotes the value that it could not take, and Drizzle lists them all.
  const values = /^22...$/.test(String(code)) ? /".*/s : /(?<=\nparams: ).*/s;
  const frames = (error.stack ?? "").replace(error.message, "").match(/^ +at .*/gm) ?? [];
  return { type: error.name, code, message: scrub(error.message.replace(values, MASK)), stack: frames.join("\n") };
}

/** JSON lines on standard error. Standard output is for the person who started the server. */
export const log = pino(
  { level: process.env.LOOPWATCH_LOG_LEVEL || "info", base: null, serializers: { err: describeError } },
  process.stderr,
);

/** Next prints a page's error whole, which for a failed query includes its parameters. */
export function logConsole(): void {
  for (const level of ["error", "warn"] as const) {
    console[level] = (...parts: unknown[]) => {
      const err = parts.find((part) => part instanceof Error);
      const words = parts.filter((part) => typeof part !== "object");
      const message = err ? "A page or a background task failed" : scrub(stripVTControlCharacters(format(...words)));
      log[isOutage(err) ? "warn" : level]({ err }, message);
    };
  }
}
