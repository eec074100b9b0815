import { unescape as unescapeUrl } from "node:querystring";
import pino from "pino";
import { isOutage, rootCause } from "@/db/errors";
import { redirectConsoleErrors } from "@/lib/patches/next-console";
import { MASK, maskSecrets } from "@/lib/text/secrets";
import type { Env } from "./config";

const SINGLE_USE_LINK = /(\/(?:setup|invite|pair)\/)[\w-]{32}/g;

/** Secrets that the operator chose have no shape to be known by. A short one would blank out ordinary words. */
function configuredSecrets(env: Env): string[] {
  const named = Object.entries(env).filter(([name]) => /^(LOOPWATCH_.*(TOKEN|PASSWORD|SECRET)|PGPASSWORD)$/.test(name));
  const inUrl = /^\w+:\/\/[^:/]*:(.+)@/.exec(env.DATABASE_URL ?? "")?.[1] ?? "";
  return [...named.map(([, value]) => value ?? ""), inUrl, unescapeUrl(inUrl)].filter(({ length }) => length >= 8);
}

function scrub(text: string, secrets: string[]): string {
  const known = secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
  return maskSecrets(known).replace(SINGLE_USE_LINK, `$1${MASK}`);
}

function describeError(thrown: unknown, secrets: string[]) {
  const error = rootCause(thrown);
  const code = "code" in error ? error.code : undefined;
  // Postgres's class 22 quotes the value that it could not take, and Drizzle lists them all.
  const values = /^22...$/.test(String(code)) ? /".*/s : /(?<=\nparams: ).*/s;
  const frames = (error.stack ?? "").replace(error.message, "").match(/^ +at .*/gm) ?? [];
  return {
    type: error.name,
    code,
    message: scrub(error.message.replace(values, MASK), secrets),
    stack: frames.join("\n"),
  };
}

export type Log = pino.Logger;

/** JSON lines on standard error. Standard output is for the person who started the server. */
export function createLog(env: Env, destination: pino.DestinationStream = process.stderr): Log {
  const secrets = configuredSecrets(env);
  const serializers = { err: (thrown: unknown) => describeError(thrown, secrets) };
  return pino({ level: env.LOOPWATCH_LOG_LEVEL || "info", base: null, serializers }, destination);
}

/** Sends what Next and other libraries print as errors and warnings to the log, without secrets. */
export function logConsole(log: Log, env: Env): void {
  const secrets = configuredSecrets(env);
  redirectConsoleErrors((level, err, text) => {
    const message = err ? "A page or a background task failed" : scrub(text, secrets);
    log[isOutage(err) ? "warn" : level]({ err }, message);
  });
}
