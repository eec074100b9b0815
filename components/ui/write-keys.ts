import { asObject } from "@/lib/values/json";

interface Unanswered {
  key: string;
  sentAt: number;
  /** Absent after a reload: a body may hold a password, so it is never stored. */
  call?: string;
}

const PREFIX = "loopwatch.write.";
const unanswered = new Map<string, Unanswered>();

/** `randomUUID` exists only on HTTPS and localhost. */
const randomKey = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(16).padStart(8, "0")).join("");

function recall(slot: string): Unanswered | null {
  try {
    return unanswered.get(slot) ?? JSON.parse(localStorage.getItem(slot) ?? "null");
  } catch {
    return null;
  }
}

function keep(slot: string, write: Unanswered | null): void {
  if (write) unanswered.set(slot, write);
  else unanswered.delete(slot);
  try {
    if (write) localStorage.setItem(slot, JSON.stringify({ key: write.key, sentAt: write.sentAt }));
    else localStorage.removeItem(slot);
  } catch {
    // Storage is switched off or full. The key then lasts until the page is reloaded.
  }
}

/** Someone who revokes the token whose reply was lost, and then makes it again, wants a new one and not that reply. */
function forgetCreations(deletedPath: string): void {
  const collection = `/${deletedPath.split("/").at(-2)} `;
  const slots = [...unanswered.keys()];
  try {
    slots.push(...Object.keys(localStorage).filter((slot) => slot.startsWith(PREFIX)));
  } catch {
    // Storage is switched off, so it holds none.
  }
  for (const slot of slots) if (slot.includes(collection)) keep(slot, null);
}

/**
 * The `Idempotency-Key` of a write. The same write keeps its key until `succeeded` is called, through a closed dialog,
 * a reload or a new tab, so the server can tell a repeat from a new write.
 */
export function keyFor(method: string, path: string, body: unknown, repeatMs = Infinity) {
  // One slot for each form: a Pause between two tries of a steer must not end the steer's key.
  const slot = `${PREFIX}${path} ${Object.keys(asObject(body)).sort()}`;
  const call = JSON.stringify([method, body]);
  const last = recall(slot);
  const repeats = last && (last.call ?? call) === call && Math.abs(Date.now() - last.sentAt) < repeatMs;
  const key = repeats ? last.key : randomKey();
  keep(slot, { key, call, sentAt: Date.now() });
  return {
    key,
    succeeded() {
      if (recall(slot)?.key === key) keep(slot, null);
      if (method === "DELETE") forgetCreations(path);
    },
  };
}
