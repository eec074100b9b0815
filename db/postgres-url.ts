import { readFileSync } from "node:fs";

/** What is wrong with a URL's options. It never quotes the password. */
export class PostgresUrlError extends Error {}

/** Options of Prisma, node-postgres and libpq, which the driver would send to Postgres as unknown settings. */
const FOR_OTHER_CLIENTS =
  /^(?:pgbouncer|schema|supa|connection_limit|pool_timeout|statement_cache_size|uselibpqcompat|gssencmode|keepalives\w*)$/;
const SSL_MODES = ["disable", "allow", "prefer", "require", "no-verify", "verify-ca", "verify-full"];
const FILE_OPTIONS = ["sslrootcert", "sslcert", "sslkey"];

function checkFile(option: string, file: string | null): void {
  if (!file || (option === "sslrootcert" && file === "system")) return;
  try {
    readFileSync(file);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const why = code === "ENOENT" ? "does not exist" : `cannot be read (${code})`;
    throw new PostgresUrlError(`its ${option} file, ${file}, ${why}`, { cause });
  }
}

/** Takes a URL as hosting providers hand it out, and gives one that the driver reads the same way. */
export function readPostgresUrl(given: string, env: Record<string, string | undefined> = process.env) {
  // Not `new URL`, which refuses a list of hosts.
  const [base = "", ...rest] = given.split("?");
  const query = new URLSearchParams(rest.join("?"));
  const mode = query.get("sslmode") || query.get("ssl") || env.PGSSLMODE || env.PGSSL;
  if (mode && ![...SSL_MODES, "true", "false", "1"].includes(mode))
    throw new PostgresUrlError(`its sslmode must be one of ${SSL_MODES.join(", ")}`);
  if (mode === "no-verify") {
    query.set("sslmode", "require");
    // With a root certificate, `require` would verify.
    query.delete("sslrootcert");
  }
  for (const option of FILE_OPTIONS) checkFile(option, query.get(option));
  const pooled = ["true", "1"].includes(query.get("pgbouncer") ?? "");
  for (const option of [...query.keys()]) if (FOR_OTHER_CLIENTS.test(option)) query.delete(option);
  const choosesTls = Boolean(mode) || FILE_OPTIONS.some((option) => query.has(option));
  return { url: query.size > 0 ? `${base}?${query}` : base, pooled, choosesTls };
}
