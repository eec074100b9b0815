import { expect } from "vitest";
import { FOLD_VERSION } from "@/lib/core/state/run-state";
import { workspace } from "../../cli/support/workspace";
import { uniqueKey } from "../../support/api";
import { withSql } from "../../support/postgres";
import { until } from "../../support/process";
import { expectExactlyOnce } from "./judge";
import { clientScript, type Load } from "./load";
import { TIMES } from "./settings";
import type { Site } from "./site";

/** More than the server has connections, so that waiting for the lock could take them all. */
const FOR_LOCKED_RUN = 16;

/** Replays spools while every run is due a rebuild and one is locked. Decisions must succeed at the first try. */
export async function replaySpools(site: Site, { watch, raiseNotice }: Load): Promise<void> {
  const { api } = site;
  const locked = uniqueKey("locked");
  const keys = Array.from({ length: TIMES.spools }, (_, spool) =>
    spool < FOR_LOCKED_RUN ? locked : uniqueKey("spool"),
  );
  const runs = [...new Set(keys)];
  const { node } = workspace(watch);
  const spools = (verb: string) => node([clientScript("spools"), verb, `${TIMES.spooledSteps}`, ...keys]);
  expect(await spools("fill")).toMatchObject({ code: 0 });
  // Dated now, so that every spooled event is a late one.
  await api.agent.post(
    "events",
    runs.map((run) => ({ run, id: "first", type: "tool.finished", tool: "Read" })),
  );
  const asking = { blocking: false };
  const [onLocked, elsewhere] = [await api.ask(locked, asking), await api.ask(uniqueKey(), asking)];
  await raiseNotice();

  await withSql(site.server.databaseUrl ?? "", async (sql) => {
    await sql`update loopwatch.runs set fold_version = ${FOLD_VERSION - 1}`;
    await sql`begin`;
    await sql`select from loopwatch.runs where key = ${locked} for no key update`;
    const replayed = spools("replay");
    const request = (n: number) => ({ run: locked, key: `${n}`, kind: "approval", title: "More?", ...asking });
    let heldUp = FOR_LOCKED_RUN;
    const asks = Array.from({ length: FOR_LOCKED_RUN }, (_, n) =>
      api.agent.post("requests", request(n)).finally(() => heldUp--),
    );
    await until(async () => (await sql`select from pg_locks where not granted`).length > 0, "a wait for the lock");

    for (const { id } of [onLocked, elsewhere]) site.decided.push((await api.decide(id)).id);
    expect(heldUp, "the decisions came before any wait for the lock had given up").toBe(FOR_LOCKED_RUN);
    const others = runs.slice(1);
    const caughtUp = async () => {
      const [{ count }] = await sql`
        select count(distinct run_id)::int from loopwatch.run_log join loopwatch.runs on runs.id = run_id
        where key in ${sql(others)} and run_log.id like '%-0'`;
      return count === others.length;
    };
    await until(caughtUp, "the other runs' spools to arrive", 180_000);
    await sql`commit`;

    for (const { status } of await Promise.all(asks)) expect([201, 503]).toContain(status);
    expect(await replayed).toMatchObject({ code: 0 });
    const stale = () => sql`select from loopwatch.runs where fold_version < ${FOLD_VERSION} or behind`;
    await until(async () => (await stale()).length === 0, "the rebuild to end", 180_000);
  });

  for (const key of runs) {
    const steps = (spool: number) => Array.from({ length: TIMES.spooledSteps }, (_, n) => `${spool}-${n}`);
    const events = ["first", ...keys.flatMap((one, spool) => (one === key ? steps(spool) : []))];
    await expectExactlyOnce(site, { key, events, answers: [] });
  }
}
