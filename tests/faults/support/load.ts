import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { startProxy } from "../../cli/support/proxy";
import { workspace } from "../../cli/support/workspace";
import { apiOf, uniqueKey } from "../../support/api";
import { until } from "../../support/process";
import { type Account, expectExactlyOnce } from "./judge";
import { seeded } from "./settings";
import type { Site } from "./site";

const AGENTS = 4;
export const clientScript = (name: string) => path.join(import.meta.dirname, "..", "clients", `${name}.mjs`);

/** All clients' calls pass through here. It notes replies that the contract forbids, and drops others when told to. */
async function startWatch(site: Site) {
  const seen = { wrong: [] as string[], stored: 0, unavailable: 0, dropsReply: (_path: string): boolean => false };
  const { url } = await startProxy(site.server, {
    dropReply(call, reply, { statusCode = 0, headers }) {
      const outage = statusCode === 503 && /^[123]$/.test(headers["retry-after"] ?? "");
      if (outage) seen.unavailable += 1;
      else if (statusCode >= 400) seen.wrong.push(`${call.method} ${call.path}: ${statusCode} ${reply}`);
      else if (call.path.endsWith("/events")) {
        seen.stored += 1;
        site.tally.repeatedEvents += JSON.parse(reply).duplicates;
      }
      return statusCode < 300 && seen.dropsReply(call.path);
    },
  });
  return Object.assign(seen, { url });
}

/** A person who answers whatever is pending, and repeats a decision until it is confirmed. */
async function review(url: string, isOver: () => boolean): Promise<Map<string, string>> {
  const { owner } = apiOf(url);
  const random = seeded("decisions");
  const confirmed = new Map<string, string>();
  async function decide(id: string): Promise<void> {
    const decision = { outcome: random() < 0.5 ? "approved" : "rejected", note: uniqueKey("note") };
    const post = () => owner.post(`requests/${id}/decision`, decision).catch(() => null);
    while (!isOver() && (await post())?.status !== 200) await sleep(100);
    expect(confirmed.has(id), "a confirmed decision's request is pending again").toBe(false);
    confirmed.set(id, `${decision.outcome} ${decision.note}`);
  }
  while (!isOver()) {
    const pending = await owner.get("requests?status=pending&limit=200").catch(() => null);
    const blocking = (pending?.body?.items ?? []).filter(({ blocking }) => blocking);
    await Promise.all(blocking.map(({ id }) => decide(id)));
    await sleep(150);
  }
  return confirmed;
}

/** A shell script's way to work: `emit`, then `ask`, each a process of its own. */
async function useCli(url: string, key: string, goesOn: () => boolean): Promise<Account> {
  const { cli, spooled } = workspace({ url });
  const account: Account = { key, events: [], answers: [] };
  for (let step = 0; goesOn(); step++) {
    const [id, title] = [`step-${step}`, `${key} step-${step}`];
    const input = JSON.stringify({ run: key, id, type: "tool.finished", tool: "Read", input: id });
    expect(await cli(["emit"], { input })).toMatchObject({ code: 0 });
    account.events.push(id);
    const asked = await cli(["ask", title, "--run", key, "--json"]);
    const { id: request, decision } = JSON.parse(asked.stdout);
    expect(asked.code).toBe(decision.outcome === "approved" ? 0 : 1);
    account.answers.push({ id: request, title, outcome: decision.outcome, note: decision.note });
    await sleep(500);
  }
  await until(async () => spooled().length === 0 || !(await cli(["emit"])), "the CLI's spool to empty");
  return account;
}

export interface Load {
  watch: Awaited<ReturnType<typeof startWatch>>;
  /** Waits until events are being stored again, and then until a seeded moment. */
  flowing(): Promise<void>;
  /** Files a request that stays pending, so that its notification is under way during the fault. */
  raiseNotice(): Promise<void>;
}

/** Runs `fault` while agents report and ask and a person answers, then compares their accounts with the server's. */
export async function underLoad(site: Site, fault: (load: Load) => Promise<void>): Promise<void> {
  const watch = await startWatch(site);
  const random = seeded(expect.getState().currentTestName ?? "");
  let [working, over] = [true, false];
  onTestFinished(() => {
    [working, over] = [false, true];
  });
  const keys = Array.from({ length: AGENTS }, () => uniqueKey("sdk"));
  const agents = workspace(watch).startNode([clientScript("agents"), ...keys]);
  const script = useCli(watch.url, uniqueKey("cli"), () => working);
  const reviewer = review(watch.url, () => over);
  // Both are awaited below, unless the fault fails first.
  for (const client of [script, reviewer]) client.catch(() => {});

  async function flowing(): Promise<void> {
    const before = watch.stored;
    await until(() => watch.stored > before + 2, "events to be stored", 120_000);
    await sleep(random() * 700);
  }
  async function raiseNotice(): Promise<void> {
    const request = { run: "notices", key: uniqueKey(), kind: "approval", title: "Look", blocking: false };
    const file = async () =>
      (
        await apiOf(watch.url)
          .agent.post("requests", request)
          .catch(() => null)
      )?.body?.id;
    site.unanswered.push(await until(file, "a request to be filed", 120_000));
  }

  await agents.says("working");
  await flowing();
  await fault({ watch, flowing, raiseNotice }).catch((cause) => {
    throw new Error([cause, ...watch.wrong.slice(0, 3), site.server.output().slice(-1500)].join("\n"), { cause });
  });
  await flowing();
  working = false;
  agents.child.kill("SIGUSR2");
  const [ended, ofScript] = await Promise.all([agents.done, script]);
  over = true;
  const confirmed = await reviewer;

  expect(watch.wrong.slice(0, 3), site.server.output().slice(-3000)).toEqual([]);
  expect(ended.code, ended.stderr).toBe(0);
  const accounts: Account[] = [...JSON.parse(ended.stdout), ofScript];
  for (const account of accounts) await expectExactlyOnce(site, account);
  const heard = accounts.flatMap(({ answers }) => answers.map(({ id, outcome, note }) => [id, `${outcome} ${note}`]));
  expect(Object.fromEntries(heard)).toEqual(Object.fromEntries(confirmed));
  site.decided.push(...confirmed.keys());
  site.tally.unavailable += watch.unavailable;
}
