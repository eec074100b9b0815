import { sql } from "drizzle-orm";
import { type MigrationMeta, readMigrationFiles } from "drizzle-orm/migrator";
import type { Db } from "./database";
import { LOCKS, rowsOf } from "./sql";

export const readMigrations = (migrationsFolder: string) => readMigrationFiles({ migrationsFolder });

export async function appliedMigrations(tx: Db): Promise<string[]> {
  const rows = await rowsOf<{ hash: string }>(tx, sql`select hash from loopwatch.migrations order by number`);
  return rows.map(({ hash }) => hash);
}

/** Whether these hashes are the first of the migrations that this version has. */
export const areKnown = (hashes: string[], known: MigrationMeta[]) =>
  hashes.every((hash, number) => hash === known[number]?.hash);

/** Applies those of `known` that the database lacks, in the caller's transaction. */
export async function applyMigrations(tx: Db, known: MigrationMeta[]): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(${LOCKS.migration})`);
  // Even "if not exists" needs the right to create schemas, which a careful administrator withholds.
  const [schema] = await rowsOf(tx, sql`select 1 from pg_namespace where nspname = 'loopwatch'`);
  if (!schema) await tx.execute(sql`create schema loopwatch`);
  await tx.execute(
    sql`create table if not exists loopwatch.migrations (number integer primary key, hash text not null)`,
  );
  const applied = await appliedMigrations(tx);
  if (!areKnown(applied, known)) {
    throw new Error(
      "This database was written by a newer or different version of Loopwatch. It was left untouched: upgrade Loopwatch to open it.",
    );
  }
  for (const [number, migration] of known.entries()) {
    if (number < applied.length) continue;
    for (const statement of migration.sql) {
      if (!/^\s*CREATE SCHEMA "loopwatch"/.test(statement)) await tx.execute(sql.raw(statement));
    }
    await tx.execute(sql`insert into loopwatch.migrations values (${number}, ${migration.hash})`);
  }
}

/**
 * Applies drizzle-kit's migrations. Drizzle's own migrator takes no lock and compares no hashes, so two servers
 * starting together, or an older program on a newer database, would do damage.
 */
export function migrate(db: Db, migrationsFolder: string): Promise<void> {
  return db.transaction((tx) => applyMigrations(tx, readMigrations(migrationsFolder)));
}
