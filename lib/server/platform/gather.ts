import { setTimeout as sleep, setImmediate as yieldToOthers } from "node:timers/promises";
import { groupBy } from "@/lib/values/group-by";

/** While items overlap, the next group waits for more: the longer, the more there are. One that comes alone does not. */
const GATHER_MS = { each: 10, most: 30 };
/** A group that takes longer, as on a connection that has gone silent, no longer holds up the next. */
const STALLED_MS = 500;

interface Waiter<Item, Result> {
  item: Item;
  resolve(result: Promise<Result>): void;
}

export interface Gathering<Item, Result> {
  /** The most items in a group. */
  most: number;
  /** When more than that are waiting, senders take turns. */
  senderOf(item: Item): string;
  /** Gives a function that picks out each item's result. */
  work(group: [Item, ...Item[]]): Promise<(item: Item) => Result>;
}

function untilStalled(work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, STALLED_MS);
    const end = () => resolve(clearTimeout(timer));
    work.then(end, end);
  });
}

/** Gives a function that takes one item, and does `work` for it together with those that come at about the same time. */
export function gather<Item, Result>({ most, senderOf, work }: Gathering<Item, Result>) {
  let waiting: Waiter<Item, Result>[] = [];
  let isWorking = false;

  function nextGroup(): Waiter<Item, Result>[] {
    const bySender = [...groupBy(waiting, ({ item }) => senderOf(item)).values()];
    const share = Math.max(1, Math.floor(most / bySender.length));
    const group = new Set(bySender.flatMap((own) => own.slice(0, share)).slice(0, most));
    waiting = waiting.filter((waiter) => !group.has(waiter));
    return [...group];
  }

  async function workThrough(): Promise<void> {
    isWorking = true;
    // Node accepts one connection in each turn of its loop, so it takes a turn to learn that others are waiting.
    await yieldToOthers();
    await yieldToOthers();
    for (let group = nextGroup(); group[0]; group = nextGroup()) {
      const done = work([group[0].item, ...group.slice(1).map(({ item }) => item)]);
      for (const { item, resolve } of group) resolve(done.then((resultOf) => resultOf(item)));
      await untilStalled(done);
      const overlapping = group.length + waiting.length;
      if (overlapping > 1 && waiting.length < most) await sleep(Math.min(overlapping * GATHER_MS.each, GATHER_MS.most));
    }
    isWorking = false;
  }

  return (item: Item) =>
    new Promise<Result>((resolve) => {
      waiting.push({ item, resolve });
      if (!isWorking) void workThrough();
    });
}
