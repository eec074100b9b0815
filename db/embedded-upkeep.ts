import type { PGlite } from "@electric-sql/pglite";

const TICK_MS = 20_000;
/** So much WAL between two ticks means that agents are busy, and a vacuum would hold them up. */
const BUSY_WAL_BYTES = 4 * 1024 * 1024;
const MAX_PUT_OFF = 15;

/** One round of what Postgres's background processes do, since PGlite runs none. Gives a function for each tick. */
export function upkeep(client: PGlite): () => Promise<void> {
  let walSeen = 0;
  let putOff = 0;
  let turn = 0;
  /** Where the WAL stood when each table was last vacuumed. */
  const vacuumedAt = new Map<string, number>();

  async function walPosition(): Promise<number> {
    const { rows } = await client.query<{ bytes: number }>(
      "select (pg_current_wal_insert_lsn() - '0/0')::float8 as bytes",
    );
    return rows[0]?.bytes ?? 0;
  }

  async function vacuumOne(wal: number): Promise<void> {
    const { rows } = await client.query<{ name: string; bytes: number }>(
      `select oid::regclass::text as name, pg_total_relation_size(oid)::float8 as bytes from pg_class
       where relnamespace = 'loopwatch'::regnamespace and relkind = 'r' order by 1`,
    );
    // A table is due once a fifth of its size has been written, so the large ones, which block longest, are rare.
    const due = rows.filter(({ name, bytes }) => wal - (vacuumedAt.get(name) ?? 0) > Math.max(bytes / 5, 1_000_000));
    const small = due.filter(({ bytes }) => bytes < 8_000_000);
    const large = due.filter((table) => !small.includes(table));
    for (const { name } of [...small, ...large.slice(turn++ % (large.length || 1)).slice(0, 1)]) {
      await client.exec(`vacuum analyze ${name}`);
      vacuumedAt.set(name, wal);
      await new Promise(setImmediate);
    }
  }

  return async () => {
    const wal = await walPosition();
    if (wal === walSeen && putOff === 0) return;
    const busy = walSeen > 0 && wal - walSeen > BUSY_WAL_BYTES;
    if (busy && putOff < MAX_PUT_OFF) putOff += 1;
    else {
      putOff = 0;
      await vacuumOne(wal);
    }
    await client.exec("checkpoint");
    walSeen = await walPosition();
  };
}

/** Gives a function that stops it, and waits for a tick that is under way: closing the database under one is a crash. */
export function startUpkeep(client: PGlite): () => Promise<void> {
  const tick = upkeep(client);
  let underWay: Promise<void> | undefined;
  const timer = setInterval(() => {
    underWay ??= tick()
      .catch((error) => process.emitWarning(error))
      .finally(() => {
        underWay = undefined;
      });
  }, TICK_MS).unref();
  return async () => {
    clearInterval(timer);
    await underWay;
  };
}
