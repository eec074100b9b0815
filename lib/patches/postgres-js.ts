import type postgres from "postgres";

type Client = Pick<postgres.Sql, "unsafe" | "begin">;

function prepareAll<C extends Pick<Client, "unsafe">>(client: C): C {
  const unsafe = client.unsafe;
  const prepared = (text: string, values: postgres.ParameterOrJSON<never>[]) => unsafe(text, values, { prepare: true });
  return Object.assign(client, { unsafe: prepared });
}

/**
 * Makes a pool prepare every query, in its transactions too. Drizzle sends them through `unsafe`, which ignores the
 * pool's `prepare` option, and an unprepared query takes two round trips. Drizzle's own `.prepare(name)` is for one
 * query builder at a time, and not for `execute`. `npm run bench -- prepared` counts the trips with and without.
 */
export function withPreparedStatements<C extends Client>(pool: C): C {
  const begin = pool.begin;
  const inTransaction = (work: (tx: postgres.TransactionSql) => unknown) => begin((tx) => work(prepareAll(tx)));
  return Object.assign(prepareAll(pool), { begin: inTransaction });
}

/**
 * A client for Drizzle whose queries wait for `ready` before they are sent. A query of postgres.js is sent when it is
 * first awaited.
 */
export function sendingAfter(ready: () => Promise<void>, pool: postgres.Sql): postgres.Sql {
  function unsafe(text: string, values: postgres.ParameterOrJSON<never>[]) {
    const query = pool.unsafe(text, values);
    const sent = ready().then(() => query);
    // This changes the query in place, and Drizzle calls it at once.
    function asArrays() {
      query.values();
      return sent;
    }
    return Object.assign(sent, { values: asArrays });
  }
  return { options: pool.options, begin: pool.begin, unsafe } as unknown as postgres.Sql;
}
