// Edits a settings file that nests its hooks as {hooks: {Event: [{matcher, hooks: [handler]}]}}.
import { isDeepStrictEqual } from "node:util";
import { asObject, isObject, type JsonObject } from "@/lib/values/json";
import { HOOK_TIMEOUT_SECONDS } from "../hooks/adapter";
import { HOOK_FILE, type Options, type Setup } from "./installation";
import { edit, parseSettings, SettingsError } from "./json-text";

export type Handler = { type: "command"; command: string; timeout: number; [option: string]: unknown };
export type Group = { matcher?: string; hooks: Handler[] };

interface Format {
  comments: boolean;
  unit: "seconds" | "milliseconds";
  /** Loopwatch's group for each event. */
  groups(options: Options): Record<string, Group>;
  /** How many hooks an earlier release gave an event, where that is fewer. Those still work. */
  fewest?: Record<string, number>;
  /** A sentence, if another setting turns hooks off. */
  disabledBy?(settings: JsonObject): string | false;
}

type Found = { event: string; group: number; index: number; handler: JsonObject; alone: boolean };

function ours(settings: JsonObject): Found[] {
  return Object.entries(asObject(settings.hooks)).flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((one, group) => {
      const { hooks } = asObject(one);
      const handlers = Array.isArray(hooks) ? hooks.map(asObject) : [];
      const isOurs = (handler: JsonObject) => String(handler.command).includes(HOOK_FILE);
      return handlers.flatMap((handler, index) =>
        isOurs(handler) ? { event, group, index, handler, alone: handlers.every(isOurs) } : [],
      );
    }),
  );
}

export function jsonHooks({
  comments,
  unit,
  groups,
  fewest,
  disabledBy,
}: Format): Pick<Setup, "add" | "remove" | "inspect"> {
  const read = (text: string) => parseSettings(text, comments);
  const groupsIn = (text: string, event: string) => asObject(read(text).hooks)[event];

  /** Takes out our handlers one at a time, each with whatever it leaves empty. */
  function without(given: string, which: (found: Found) => boolean): string {
    let text = given;
    for (let found = ours(read(text)).findLast(which); found; found = ours(read(text)).findLast(which)) {
      const path: (string | number)[] = ["hooks", found.event, found.group, "hooks", found.index];
      if (found.alone) path.length = (groupsIn(text, found.event) as unknown[]).length > 1 ? 3 : 2;
      if (path.length === 2 && Object.keys(asObject(read(text).hooks)).length === 1) path.length = 1;
      const edited = edit(text, path, undefined);
      if (edited === text) throw new SettingsError("it gives the same key twice");
      text = edited;
    }
    return text;
  }

  function withGroup(given: string, event: string, group: Group): string {
    const before = groupsIn(given, event) ?? [];
    if (!Array.isArray(before)) throw new SettingsError(`its \`hooks.${event}\` is not a list`);
    const mine = ours(read(given)).filter((found) => found.event === event);
    const [first] = mine;
    // A harness may trust a hook by its place in the list, so a group stays where it is.
    const inPlace = first && mine.every((found) => found.alone && found.group === first.group);
    if (inPlace && isDeepStrictEqual(JSON.parse(JSON.stringify(before[first.group])), group)) return given;
    if (inPlace) return edit(given, ["hooks", event, first.group], group);
    const text = without(given, (found) => found.event === event);
    return edit(text, ["hooks", event, -1], group);
  }

  return {
    add(given, options) {
      const wanted = Object.entries(groups(options));
      let text = given?.trim() ? given : "{}\n";
      const { hooks } = read(text);
      if (hooks !== undefined && !isObject(hooks)) throw new SettingsError("its `hooks` is not an object");
      text = without(text, (found) => !wanted.some(([event]) => event === found.event));
      for (const [event, group] of wanted) text = withGroup(text, event, group);
      const written = ours(read(text));
      if (wanted.some(([event]) => !written.some((found) => found.event === event)))
        throw new SettingsError("it gives the same key twice");
      return { text, added: `hooks for ${wanted.map(([event]) => event).join(", ")}` };
    },

    remove(given, created) {
      const text = without(given, () => true);
      return created && text !== given && /^\{\s*\}$/.test(text.trim()) ? null : text;
    },

    inspect(text) {
      const settings = read(text);
      const found = ours(settings);
      const [first] = found;
      if (!first) return null;
      const problems = [disabledBy?.(settings) || []].flat();
      const perSecond = unit === "seconds" ? 1 : 1000;
      for (const [event, group] of Object.entries(groups({ gate: false }))) {
        const own = found.filter((one) => one.event === event);
        const needed = group.hooks[0]?.timeout ?? 0;
        const odd = own.find(
          ({ handler }) =>
            !(Number(handler.timeout) >= needed && Number(handler.timeout) < 7 * HOOK_TIMEOUT_SECONDS * perSecond),
        );
        if (own.length < (fewest?.[event] ?? group.hooks.length)) problems.push(`A ${event} hook is missing.`);
        else if (odd)
          problems.push(
            `The ${event} hook's timeout is ${odd.handler.timeout ?? "not set"}. It is in ${unit} here, and should be ${needed}.`,
          );
      }
      const gate = found.some(({ handler }) => String(handler.command).includes(" --gate"));
      return { command: String(first.handler.command), gate, problems };
    },
  };
}

/** One group for each of these events, with one handler. */
export const groupsFor = (events: string[], handler: Handler): Record<string, Group> =>
  Object.fromEntries(events.map((event) => [event, { hooks: [handler] }]));
