import { type ChangeEvent, useState } from "react";

type Values = Record<string, string | boolean>;
type NamesOf<T, Kind> = { [Name in keyof T]: T[Name] extends Kind ? Name : never }[keyof T] & string;

const changesTo = <T extends Values>(stored: T, edits: Partial<T>) =>
  Object.fromEntries(Object.entries(edits).filter(([name, value]) => value !== stored[name])) as Partial<T>;

/**
 * A form over values that someone else may change meanwhile. A field that the person has not touched follows `stored`,
 * and `changes` holds only the others, so a save cannot undo what it did not mean to.
 */
export function useEdits<T extends Values>(stored: T) {
  const [edits, setEdits] = useState<Partial<T>>({});
  // Saved edits are shown until `stored` next changes, or the old values would flash up before the screen is read again.
  const [saved, setSaved] = useState<{ edits: Partial<T>; over: string } | null>(null);
  const version = JSON.stringify(stored);
  if (saved && saved.over !== version) setSaved(null);
  const base = { ...stored, ...saved?.edits };
  const values = { ...base, ...edits };
  const edit = (name: keyof T, value: string | boolean) => setEdits((all) => ({ ...all, [name]: value }));
  return {
    values,
    changes: changesTo(base, edits),
    /** Props for a `Field` or a `Select`. */
    field: (name: NamesOf<T, string>) => ({
      name,
      value: String(values[name]),
      onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) => edit(name, target.value),
    }),
    /** Props for a `Switch`. */
    toggle: (name: NamesOf<T, boolean>) => ({
      name,
      checked: values[name] === true,
      onChange: ({ target }: ChangeEvent<HTMLInputElement>) => edit(name, target.checked),
    }),
    /** Call it once `changes` are stored. What was typed while they were on their way stays an edit. */
    markSaved() {
      setSaved({ edits: { ...saved?.edits, ...edits }, over: version });
      setEdits((latest) => changesTo(values, latest));
    },
  };
}
