import type { EventOf, ItemState } from "@/lib/protocol/events";
import type { Run } from "@/lib/protocol/runs";
import { clip } from "@/lib/text/format";
import { digest } from "../steps/fingerprint";

export const MAX_ITEMS = 1000;
const MAX_TITLES = 40;

/** What is needed to count a plan. Items are known by a digest of their keys; notes and evidence stay in the log. */
export interface PlanMemory {
  states: Record<string, ItemState>;
  /** Of the first few that are still to be done. */
  titles: Record<string, string>;
  /** The one that was last begun. */
  current?: string;
  /** Items past the limit were left out. */
  overflowed?: true;
}

export const newPlanMemory = (): PlanMemory => ({ states: {}, titles: {} });

export function observeItem(plan: PlanMemory, { item, state, title }: EventOf<"item">): void {
  const key = `#${digest(item)}${digest(`${item.length} ${item}`)}`;
  if (!plan.states[key] && Object.keys(plan.states).length === MAX_ITEMS) {
    plan.overflowed = true;
    return;
  }
  plan.states[key] = state;
  if (state === "doing") plan.current = key;
  if (state === "done" || state === "dropped") delete plan.titles[key];
  else if (title) {
    const titled = Object.keys(plan.titles);
    const isFull = !plan.titles[key] && titled.length === MAX_TITLES;
    if (isFull && state !== "doing") return;
    if (isFull) delete plan.titles[titled.at(-1) ?? ""];
    plan.titles[key] = clip(title, 120);
  }
}

export function planOf({ states, titles, current = "" }: PlanMemory): Pick<Run, "plan" | "currentItem"> {
  const kept = Object.values(states).filter((state) => state !== "dropped");
  if (kept.length === 0) return { plan: null };
  const count = (wanted: ItemState) => kept.filter((state) => state === wanted).length;
  const doing = [current, ...Object.keys(titles)].find((key) => states[key] === "doing");
  return {
    plan: { done: count("done"), total: kept.length, blocked: count("blocked") },
    currentItem: doing && titles[doing],
  };
}
