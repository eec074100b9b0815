import { createContext, useContext, useSyncExternalStore } from "react";
import { readDraft, subscribeToDrafts, writeDraft } from "./draft-store";

/** The id of whoever is signed in, so that the next person at this browser does not send what the last one typed. */
export const DraftAuthor = createContext("");

/**
 * What a person has typed and not sent. Everything that uses the same `name` has the same value, on any screen and in any
 * tab, through live updates and reloads. Setting null goes back to `initial`.
 */
export function useDraft<T>(name: string, initial: T) {
  const key = `${useContext(DraftAuthor)}.${name}`;
  const draft = useSyncExternalStore(
    subscribeToDrafts,
    () => readDraft(key) as T | null,
    () => null,
  );
  return [draft ?? initial, (value: T | null) => writeDraft(key, value)] as const;
}
