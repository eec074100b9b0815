// Drafts are in localStorage, not sessionStorage: a notification opens a new tab, and a phone ends an app in the background.

const PREFIX = "loopwatch.draft.";
const KEPT_MS = 7 * 24 * 3_600_000;

interface Stored {
  at: number;
  value: unknown;
}

/** Gives each read the same object, as React needs, and holds the drafts alone where storage is off or full. */
const cache = new Map<string, Stored | null>();
const listeners = new Set<() => void>();

function notify(): void {
  for (const listener of listeners) listener();
}

function load(key: string): Stored | null {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

function storedKeys(): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
  } catch {
    return [];
  }
}

export function readDraft(key: string): unknown {
  if (!cache.has(key)) cache.set(key, load(key));
  return cache.get(key)?.value ?? null;
}

/** Null discards the draft. */
export function writeDraft(key: string, value: unknown): void {
  const stored = value === null ? null : { at: Date.now(), value };
  cache.set(key, stored);
  try {
    // Removed first, so that a full storage cannot bring an older draft back after a reload.
    localStorage.removeItem(PREFIX + key);
    if (stored) localStorage.setItem(PREFIX + key, JSON.stringify(stored));
  } catch {
    // The draft then lasts until the page is reloaded.
  }
  notify();
}

export function subscribeToDrafts(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function discardAllDrafts(): void {
  for (const key of storedKeys()) writeDraft(key, null);
}

/** Discards old drafts, and follows what other tabs type. Returns the function that stops it. */
export function watchDrafts(): () => void {
  for (const key of storedKeys()) if (Date.now() - (load(key)?.at ?? 0) > KEPT_MS) writeDraft(key, null);
  function reread({ key }: StorageEvent) {
    if (!key?.startsWith(PREFIX)) return;
    cache.delete(key.slice(PREFIX.length));
    notify();
  }
  addEventListener("storage", reread);
  return () => removeEventListener("storage", reread);
}
