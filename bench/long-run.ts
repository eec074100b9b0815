import { eventOf, eventsOf, STEP_MS } from "./support/events";
import { median, msOf } from "./support/figure";
import { onServer } from "./support/rig";

const LONG = 50_000;
const SAMPLES = 200;
/** A late event belongs this many events back. */
const LATE_BY = 5;

export const longRun = onServer(async ({ send }) => {
  for (let from = 0; from < LONG; from += 1000) await send(eventsOf("long", from, 1000));

  const times = { new: [] as number[], newLate: [] as number[], long: [] as number[], longLate: [] as number[] };
  const late = (run: string, n: number) => {
    const event = eventOf(run, n);
    return { ...event, id: `late-${n}`, call: `late-${n}`, at: event.at - (LATE_BY - 0.5) * STEP_MS };
  };
  // In turns, so that whatever else the machine does falls on all four alike.
  for (let n = 0; n < SAMPLES; n++) {
    const [young, place] = [`new-${Math.floor(n / 10)}`, 10 + (n % 10)];
    if (n % 10 === 0) await send(eventsOf(young, 0, 10));
    times.new.push(await msOf(() => send(eventOf(young, place))));
    times.long.push(await msOf(() => send(eventOf("long", LONG + n))));
    times.newLate.push(await msOf(() => send(late(young, place))));
    times.longLate.push(await msOf(() => send(late("long", LONG + n))));
  }
  const [inOrder, whenLate] = [median(times.new), median(times.newLate)];
  return [
    { what: "One more event in a new run", value: inOrder, unit: "ms" },
    { what: "In a run of 50,000 events", value: median(times.long) / inOrder, unit: "×", under: 1.5 },
    { what: "One late event in a new run", value: whenLate, unit: "ms" },
    { what: "In a run of 50,000 events", value: median(times.longLate) / whenLate, unit: "×", under: 1.5 },
  ];
});
