import { expect } from "vitest";
import type { Site } from "./site";

export interface Answer {
  id: string;
  title: string;
  outcome: string;
  note: string;
}

/** What a client reported in one run, and what it was told. */
export interface Account {
  key: string;
  events: string[];
  answers: Answer[];
}

export async function readAll({ api }: Site, list: string) {
  const items = [];
  for (let cursor = ""; cursor !== null; ) {
    const { body } = await api.owner.get(`${list}${list.includes("?") ? "&" : "?"}limit=1000&cursor=${cursor}`);
    items.push(...body.items);
    cursor = body.next;
  }
  return items;
}

/** Each event is stored once and folded once, and each request exists once, with the answer that its waiter got. */
export async function expectExactlyOnce(site: Site, { key, events, answers }: Account): Promise<void> {
  const run = await site.api.run(key);
  const stored = await readAll(site, `runs/${run.id}/events`);
  const steps = stored.filter(({ type }) => type === "tool.finished").map(({ id }) => id);
  expect(steps.sort()).toEqual(events.toSorted());
  // The client adds these itself, around a backlog that new events have overtaken.
  const markers = stored.filter((one) => one.type === "heartbeat" && ("backlog" in one || "backlogSent" in one));
  const eventCount = events.length + answers.length + markers.length;
  expect(run).toMatchObject({ toolCalls: events.length, eventCount });
  site.tally.events += stored.length;
  if (answers.length === 0) return;

  const requests = await readAll(site, `requests?run=${key}`);
  const recorded = requests.map(({ id, title, decision, deliveredAt }) => {
    expect(deliveredAt, `the receipt for ${title}`).not.toBeNull();
    return { id, title, outcome: decision?.outcome, note: decision?.note };
  });
  const byId = (one: Answer, other: Answer) => one.id.localeCompare(other.id);
  expect(recorded.sort(byId)).toEqual(answers.toSorted(byId));
}
