const MOST_ENTRIES = 2000;
const LONGEST_KEY = 64;

/** Remembers what a pure function gives for short texts, such as the names of fields. Forgets all when it is full. */
export function memoize<T extends NonNullable<unknown> | null>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    if (text.length > LONGEST_KEY) return compute(text);
    const remembered = known.get(text);
    if (remembered !== undefined) return remembered;
    if (known.size === MOST_ENTRIES) known.clear();
    // A slice of a long text would keep all of that in memory.
    const key = [...text].join("");
    const result = compute(key);
    known.set(key, result);
    return result;
  };
}
