// The yardstick for ingest: parses a batch with the product's schema and inserts it into the product's table. No framework,
// token, masking, lock or fold. Started by bench/ingest.ts, with a server's environment.
import { randomUUID } from "node:crypto";
import http from "node:http";
import { text } from "node:stream/consumers";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { records } from "@/db/sql";
import { knownEvent } from "@/lib/protocol/events";
import { readConfig } from "@/lib/server/platform/config";
import { createLog } from "@/lib/server/platform/log";
import { openDatabase } from "@/lib/server/platform/open-database";

const batch = z.array(knownEvent);
const { ingest } = (await openDatabase(readConfig(process.env), createLog(process.env))).pools;
await ingest.execute(sql`create table bare_log (like loopwatch.run_log including all)`);
const runIds = new Map<string, string>();

async function insert(body: string): Promise<void> {
  const rows = batch.parse(JSON.parse(body)).map((event, n) => {
    if (!runIds.has(event.run)) runIds.set(event.run, randomUUID());
    const key = "call" in event ? event.call : null;
    return { run_id: runIds.get(event.run), id: event.id, at: event.at, n, type: event.type, key, body: event };
  });
  await ingest.execute(sql`
    insert into bare_log (run_id, id, at, seq, n, received_at, origin, type, supersede_key, body)
    select run_id, id, at, 0, n, at, 'event', type, key, body
    from ${records(rows, "event", "run_id uuid, id text, at float8, n int, type text, key text, body json")}
    on conflict do nothing`);
}

http
  .createServer(async (request, response) => {
    await insert(await text(request));
    response.end("{}");
  })
  .listen(Number(process.env.PORT), "127.0.0.1", () => process.send?.("ready"));
