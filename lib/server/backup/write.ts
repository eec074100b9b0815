import { createHash } from "node:crypto";
import fs from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { appliedMigrations } from "@/db/migrate";
import { rowsOf } from "@/db/sql";
import { dataTables, FORMAT_VERSION, MAGIC, tableNamed } from "./format";
import { removingAfter } from "./temporary";

/** A row can be over a megabyte, and an attachment's twenty. */
const rowsAtOnce = (table: string) => (table === "attachments" ? 2 : 200);

const line = (value: unknown) => `${JSON.stringify(value)}\n`;

async function* contents(tx: Db, count: { rows: number }): AsyncGenerator<string> {
  yield line([MAGIC, FORMAT_VERSION, { createdAt: new Date(), migrations: await appliedMigrations(tx) }]);
  for (const [index, table] of (await dataTables(tx)).entries()) {
    yield line(["table", table]);
    const cursor = sql.raw(`backup_${index}`);
    await tx.execute(
      sql`declare ${cursor} cursor for select row_to_json(whole)::text as json from ${tableNamed(table)} as whole`,
    );
    while (true) {
      const rows = await rowsOf<{ json: string }>(tx, sql`fetch ${sql.raw(`${rowsAtOnce(table)}`)} from ${cursor}`);
      count.rows += rows.length;
      // A stored JSON value may have line ends between its tokens.
      yield rows.map(({ json }) => `${json.replace(/[\r\n]/g, " ")}\n`).join("");
      if (rows.length < rowsAtOnce(table)) break;
    }
  }
}

async function* sealed(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  const digest = createHash("sha256");
  for await (const chunk of chunks) {
    digest.update(chunk);
    yield chunk;
  }
  yield line(["end", { sha256: digest.digest("hex") }]);
}

/** Writes every table as of one moment. The file appears whole or not at all. Gives the number of rows. */
export async function writeBackup(db: Db, file: string): Promise<number> {
  const draft = `${file}.${process.pid}.part`;
  const count = { rows: 0 };
  return removingAfter(draft, async () => {
    await db.transaction(
      async (tx) => {
        const [made] = await rowsOf(
          tx,
          sql`select 1 from pg_tables where schemaname = 'loopwatch' and tablename = 'migrations'`,
        );
        if (!made) throw new Error("This database holds no Loopwatch data.");
        await tx.execute(sql`set local timezone = 'UTC'`);
        await pipeline(
          sealed(contents(tx, count)),
          createGzip(),
          fs.createWriteStream(draft, { mode: 0o600, flush: true }),
        );
      },
      { isolationLevel: "repeatable read", accessMode: "read only" },
    );
    fs.renameSync(draft, file);
    return count.rows;
  });
}
