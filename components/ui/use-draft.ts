import { useEffect, useState } from "react";

/** What a person has typed, kept for this tab through a failed send, a reload or a visit to another screen. */
export function useDraft<T>(name: string, initial: T) {
  const key = `loopwatch.draft.${name}`;
  const [draft, setDraft] = useState<T | null>(null);
  useEffect(() => {
    try {
      setDraft(JSON.parse(sessionStorage.getItem(key) ?? "null"));
    } catch {
      // Storage is switched off. The draft then lasts as long as the screen.
    }
  }, [key]);

  /** Null goes back to the initial value. */
  function keep(value: T | null) {
    setDraft(value);
    try {
      if (value === null) sessionStorage.removeItem(key);
      else sessionStorage.setItem(key, JSON.stringify(value));
    } catch {
      // As above, or it is full.
    }
  }
  return [draft ?? initial, keep] as const;
}
