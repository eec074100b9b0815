import { sql } from "drizzle-orm";
import type { MigrationMeta } from "drizzle-orm/migrator";
import type { Db } from "@/db/database";
import { applyMigrations, areKnown } from "@/db/migrate";
import { rowsOf } from "@/db/sql";
import { appendAudit } from "@/lib/server/audit/record";
import type { Context } from "@/lib/server/context/context";
import { dataTables, readBackup, tableNamed } from "./format";

const BATCH_CHARS = 1_000_000;

/** Runs each statement that a query of the catalogue writes. */
async function executeAll(tx: Db, statements: { statement: string }[]): Promise<void> {
  for (const { statement } of statements) await tx.execute(sql.raw(statement));
}

const statementsFrom = (tx: Db, query: string) => rowsOf<{ statement: string }>(tx, sql.raw(query));

/** Empties the schema, and keeps it: the server's role may lack the right to make another. */
async function clear(tx: Db, replace: boolean): Promise<void> {
  const tables = sql.join([...(await dataTables(tx)), "migrations"].map(tableNamed), sql`, `);
  await tx.execute(sql`lock table ${tables}`);
  const [used] = await rowsOf(tx, sql`select 1 from loopwatch.runs limit 1`);
  if (used && !replace)
    throw new Error(
      "This installation has runs of its own. Add --replace to delete all that it holds and restore over it.",
    );
  await tx.execute(sql`drop table ${tables} cascade`);
  const functions =
    "select 'drop function ' || oid::regprocedure as statement from pg_proc where pronamespace = 'loopwatch'::regnamespace";
  await executeAll(tx, await statementsFrom(tx, functions));
}

/** Lets rows be loaded in any order. Gives the statements that put the keys back, and so check every row. */
async function dropForeignKeys(tx: Db) {
  const keys = "from pg_constraint where contype = 'f' and connamespace = 'loopwatch'::regnamespace";
  const again = await statementsFrom(
    tx,
    `select format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as statement ${keys}`,
  );
  await executeAll(
    tx,
    await statementsFrom(
      tx,
      `select format('alter table %s drop constraint %I', conrelid::regclass, conname) as statement ${keys}`,
    ),
  );
  return again;
}

async function continueSequences(tx: Db): Promise<void> {
  const query = `
    select format('select setval(%L, max(%I)) from loopwatch.%I',
      pg_get_serial_sequence(format('loopwatch.%I', table_name), column_name), column_name, table_name) as statement
    from information_schema.columns where table_schema = 'loopwatch' and column_default like 'nextval(%'`;
  await executeAll(tx, await statementsFrom(tx, query));
}

async function load(tx: Db, file: string, known: MigrationMeta[]): Promise<number> {
  let foreignKeys: { statement: string }[] = [];
  let [table, batch, rows] = ["", "", 0];
  const flush = async () => {
    if (!batch) return;
    const json = `[${batch.slice(1)}]`;
    batch = "";
    await tx.execute(
      sql`insert into ${tableNamed(table)} select * from json_populate_recordset(null::${tableNamed(table)}, ${json}::text::json)`,
    );
  };
  for await (const part of readBackup(file)) {
    if (part.kind === "header") {
      if (!areKnown(part.migrations, known))
        throw new Error("A newer or different version of Loopwatch made this backup. Upgrade to restore it.");
      // The rows fit the schema of their day. Later migrations then run over them, as on any upgrade.
      await applyMigrations(tx, known.slice(0, part.migrations.length));
      foreignKeys = await dropForeignKeys(tx);
    } else if (part.kind === "table") {
      await flush();
      table = part.name;
    } else {
      rows += 1;
      batch += `,${part.json}`;
      if (batch.length > BATCH_CHARS) await flush();
    }
  }
  await flush();
  await executeAll(tx, foreignKeys);
  await continueSequences(tx);
  return rows;
}

/** Replaces all that the database holds with a backup, in one transaction. Gives the number of rows. */
export function restoreBackup(
  { db, clock }: Pick<Context, "db" | "clock">,
  file: string,
  known: MigrationMeta[],
  replace: boolean,
): Promise<number> {
  return db.transaction(async (tx) => {
    await applyMigrations(tx, known);
    await clear(tx, replace);
    const rows = await load(tx, file, known);
    await applyMigrations(tx, known);
    const restored = { action: "backup.restored", subject: "installation", detail: { rows, replace } };
    await appendAudit({ db: tx, clock }, { ...restored, actor: { kind: "server" } });
    for (const table of await dataTables(tx)) await tx.execute(sql`analyze ${tableNamed(table)}`);
    return rows;
  });
}
