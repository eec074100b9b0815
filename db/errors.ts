/** Drizzle wraps the driver's error, which may wrap the socket's. */
function codesOf(error: unknown): string[] {
  if (typeof error !== "object" || error === null) return [];
  const own = "code" in error && typeof error.code === "string" ? [error.code] : [];
  return [...own, ...codesOf("cause" in error ? error.cause : null)];
}

/** Postgres gave up on the transaction only because of another one. */
export const isDeadlock = (error: unknown) => codesOf(error).some((code) => code === "40P01" || code === "40001");

export const isLockTimeout = (error: unknown) => codesOf(error).includes("55P03");

// Postgres classes: 08 connection, 53 out of resources, 57 shut down or cancelled, 58 I/O. 25006 is a standby.
const OUTAGE = /^(08|53|57|58|25006$|40P01$|40001$|55P03$|E[A-Z_]{3,}$|CONNECT|QUEUE_TIMEOUT$|QUERY_TIMEOUT$)/;

/** The database is away, full or busy: the same call may work in a moment. */
export const isOutage = (error: unknown) =>
  codesOf(error).some((code) => OUTAGE.test(code) && !code.startsWith("ERR_"));

/** The innermost message. Drizzle's own quotes the query's parameters, which may hold secrets. */
export function rootCause(error: unknown): Error {
  if (!(error instanceof Error)) return new Error(String(error));
  return "params" in error && error.cause ? rootCause(error.cause) : error;
}

/** A row was deleted while another transaction added one that refers to it. */
export const isForeignKeyViolation = (error: unknown) => codesOf(error).includes("23503");
