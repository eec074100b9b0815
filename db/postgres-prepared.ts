import type postgres from "postgres";

type Client = Pick<postgres.Sql, "unsafe" | "begin">;

function prepareAll<C extends Pick<Client, "unsafe">>(client: C): C {
  const unsafe = client.unsafe;
  const prepared = (text: string, values: postgres.ParameterOrJSON<never>[]) => unsafe(text, values, { prepare: true });
  return Object.assign(client, { unsafe: prepared });
}

/**
 * Drizzle sends every query unprepared, and the driver then asks for its types first: two trips where one would do.
 * This makes a pool prepare them, in its transactions too.
 */
export function preparing<C extends Client>(pool: C): C {
  const begin = pool.begin;
  const inTransaction = (work: (tx: postgres.TransactionSql) => unknown) => begin((tx) => work(prepareAll(tx)));
  return Object.assign(prepareAll(pool), { begin: inTransaction });
}
