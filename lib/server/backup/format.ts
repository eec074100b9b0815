import { createHash } from "node:crypto";
import fs from "node:fs";
import { constants, createGunzip, gunzipSync } from "node:zlib";
import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/database";
import { rowsOf } from "@/db/sql";

// A backup is gzipped JSON Lines. A row is an object, as Postgres writes it; every other line is an array:
//   ["loopwatch-backup", 1, {createdAt, migrations}]    then for each table, ["table", NAME] and its rows
//   ["end", {sha256}]                                   of all the lines before it

export const MAGIC = "loopwatch-backup";
export const FORMAT_VERSION = 1;

const header = z.tuple([z.literal(MAGIC), z.number(), z.looseObject({ migrations: z.array(z.string()) })]);
const marker = z.union([
  z.tuple([z.literal("table"), z.string()]),
  z.tuple([z.literal("end"), z.object({ sha256: z.string() })]),
]);

export type Part =
  { kind: "header"; migrations: string[] } | { kind: "table"; name: string } | { kind: "row"; json: string };

export const tableNamed = (name: string): SQL => sql`loopwatch.${sql.identifier(name)}`;

export async function dataTables(tx: Db): Promise<string[]> {
  const rows = await rowsOf<{ name: string }>(
    tx,
    sql`select tablename::text as name from pg_tables where schemaname = 'loopwatch' and tablename <> 'migrations' order by 1`,
  );
  return rows.map(({ name }) => name);
}

function readHeader(line: string): Part {
  const parsed = line.startsWith(`["${MAGIC}"`) ? header.safeParse(JSON.parse(line)) : null;
  if (!parsed?.success) throw new Error("it is not a Loopwatch backup");
  if (parsed.data[1] > FORMAT_VERSION) throw new Error("a newer version of Loopwatch made it");
  return { kind: "header", migrations: parsed.data[2].migrations };
}

/** Not `node:readline`, which in newer Nodes also ends a line at U+2028, a character that JSON text may hold. */
async function* ancestryOf(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of chunks) {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    yield* lines;
  }
}

/** Whether the file begins as a backup does, of any version. */
export function isBackup(file: string): boolean {
  const [start, opened] = [Buffer.alloc(4096), fs.openSync(file, "r")];
  try {
    const read = start.subarray(0, fs.readSync(opened, start));
    return gunzipSync(read, { finishFlush: constants.Z_SYNC_FLUSH }).toString().startsWith(`["${MAGIC}"`);
  } catch {
    return false;
  } finally {
    fs.closeSync(opened);
  }
}

/** The parts of a backup. Throws at the end unless the file was whole, so read it inside a transaction. */
export async function* readBackup(file: string): AsyncGenerator<Part> {
  const [source, inflated] = [fs.createReadStream(file), createGunzip()];
  source.on("error", (error) => inflated.destroy(error)).pipe(inflated);
  const digest = createHash("sha256");
  let first = true;
  try {
    for await (const line of ancestryOf(inflated.setEncoding("utf8"))) {
      if (first) yield readHeader(line);
      else if (line.startsWith("{")) yield { kind: "row", json: line };
      else {
        const mark = marker.parse(JSON.parse(line));
        if (mark[0] === "table") yield { kind: "table", name: mark[1] };
        else if (mark[1].sha256 === digest.digest("hex")) return;
        else throw new Error("it was changed or damaged");
      }
      first = false;
      digest.update(`${line}\n`);
    }
    throw new Error("its end is missing");
  } catch (cause) {
    const code = (cause as NodeJS.ErrnoException).code ?? "";
    const unreadable = first ? "it is not a Loopwatch backup" : "it is cut short or damaged";
    const own = cause instanceof Error && cause.name === "Error" && !code.startsWith("Z_");
    throw new Error(`The backup cannot be used: ${own ? cause.message : unreadable}. Nothing was changed.`, { cause });
  } finally {
    source.destroy();
  }
}
