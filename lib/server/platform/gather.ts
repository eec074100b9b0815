import { setTimeout as sleep, setImmediate as yieldToOthers } from "node:timers/promises";
import { groupBy } from "@/lib/values/group-by";

/** While items overlap, the next group waits for more: the longer, the more there are. */
const GATHER_MS = { each: 10, most: 30 };
/** Items that follow each other closely may never overlap. This often, one of them waits to see whether more come. */
const TRY_WAITING_EVERY_MS = 500;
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
  let [endedAt, triedAt] = [-Infinity, -Infinity];

  function nextGroup(): Waiter<Item, Result>[] {
    const bySender = [...groupBy(waiting, ({ item }) => senderOf(item)).values()];
    const share = Math.max(1, Math.floor(most / bySender.length));
    const group = new Set(bySender.flatMap((own) => own.slice(0, share)).slice(0, most));
    waiting = waiting.filter((waiter) => !group.has(waiter));
    return [...group];
  }

  async function letOthersCome(): Promise<void> {
    const now = performance.now();
    if (now - endedAt < GATHER_MS.most && now - triedAt > TRY_WAITING_EVERY_MS) {
      triedAt = now;
      return sleep(GATHER_MS.most);
    }
    // Node accepts one connection in each turn of its loop, and reads it in the next.
    await yieldToOthers();
    await yieldToOthers();
  }

  async function workThrough(): Promise<void> {
    isWorking = true;
    await letOthersCome();
    for (let group = nextGroup(); group[0]; group = nextGroup()) {
      const done = work([group[0].item, ...group.slice(1).map(({ item }) => item)]);
      for (const { item, resolve } of group) resolve(done.then((resultOf) => resultOf(item)));
      await untilStalled(done);
      const overlapping = group.length + waiting.length;
      if (overlapping > 1 && waiting.length < most) await sleep(Math.min(overlapping * GATHER_MS.each, GATHER_MS.most));
    }
    [isWorking, endedAt] = [false, performance.now()];
  }

  return (item: Item) =>
    new Promise<Result>((resolve) => {
      waiting.push({ item, resolve });
      if (!isWorking) void workThrough();
    });
}
