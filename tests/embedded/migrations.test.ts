import { drizzle } from "drizzle-orm/pglite";
import { expect, test } from "vitest";
import { applyMigrations, readMigrations } from "@/db/migrate";
import { emptyPGlite } from "../support/in-process/pglite";

test("the server's own requests of version 0.1.0 get their kind of hold, and an agent's get none", async () => {
  const client = await emptyPGlite();
  const [db, migrations] = [drizzle({ client }), readMigrations("db/migrations")];
  await applyMigrations(db, migrations.slice(0, 4));
  await client.exec(`
    insert into loopwatch.projects (name) values ('default');
    insert into loopwatch.runs (project_id, key) select id, 'run' from loopwatch.projects;
    insert into loopwatch.requests (run_id, key, content_hash, asked, blocking, masked, created_at)
    select id, given.key, hash, json_build_object('title', title), true, false, now() from loopwatch.runs, (values
      ('1', 'server', 'Raise the cost limit to $1.50, and go on?'),
      ('2', 'server', 'Let this stuck run go on?'),
      ('3', '9f86d081', 'Raise the cost limit to $900, and go on?')) as given(key, hash, title)`);
  await applyMigrations(db, migrations);
  const { rows } = await client.query("select hold from loopwatch.requests order by key");
  expect(rows.map(({ hold }) => hold)).toEqual(["limit", "stuck", null]);
});
