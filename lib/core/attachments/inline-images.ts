import type { Evidence } from "../../protocol/fields";
import { LIMITS } from "../../protocol/limits";
import { asObject, isDeeperThan, isObject, type JsonObject, setField } from "../../values/json";
import { attachmentIdOf, imageTypeOf } from "./content";

export interface InlineImage {
  id: string;
  name: string;
  bytes: Buffer;
}

const MOST_IMAGES = 50;
/** How a PNG, JPEG, GIF and WebP begin in base64. Senders disagree on everything around that. */
const START = "(?:iVBORw0KGgo|/9j/|R0lGOD|UklGR)";
const DATA_URL = String.raw`data:[\w/.+-]{0,40};base64,`;
const MAY_HOLD = new RegExp(START);
const WHOLE = new RegExp(String.raw`^(?:${DATA_URL})?(${START}[A-Za-z0-9+/\r\n]+={0,2})\n?$`);
/** In a data URL, or in quotes, as where a tool's result is JSON in a text. */
const EMBEDDED = new RegExp(`(?:${DATA_URL}|(?<=["']))(${START}[A-Za-z0-9+/]+={0,2})`, "g");
const LEAST_CHARS = 32;

/** Every event passes through this, so it copies nothing. */
export function mayHoldImage(value: unknown, levels: number = LIMITS.nesting): boolean {
  if (typeof value === "string") return value.length >= LEAST_CHARS && MAY_HOLD.test(value);
  if (typeof value !== "object" || value === null || levels === 0) return false;
  for (const inner of Object.values(value)) if (mayHoldImage(inner, levels - 1)) return true;
  return false;
}

/** The images among a result's blocks, as entries for `takeImages`. For a reader that keeps only a result's text. */
export function imageEvidence(blocks: unknown): Evidence[] | undefined {
  const found: Evidence[] = [];
  function search(value: unknown): void {
    if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) search(inner);
    const base64 = typeof value === "string" && WHOLE.exec(value)?.[1];
    if (base64) found.push({ url: `data:;base64,${base64}` });
  }
  if (mayHoldImage(blocks) && !isDeeperThan(blocks, LIMITS.nesting)) search(blocks);
  return found.length > 0 ? found : undefined;
}

function fileNameIn(input: unknown): string | undefined {
  const { file_path, filePath, path, filename } = asObject(input);
  const given = file_path ?? filePath ?? path ?? filename;
  return typeof given === "string" ? given.split(/[\\/]/).at(-1)?.slice(-100) || undefined : undefined;
}

class Taker {
  readonly images = new Map<string, InlineImage>();

  constructor(private readonly fileName: string | undefined) {}

  /** Null if it is no image after all. `kept` is false past the limits. */
  take(base64: string, name = this.fileName): { id: string; kept: boolean } | null {
    const bytes = Buffer.from(base64, "base64");
    const type = base64.length >= LEAST_CHARS && imageTypeOf(bytes);
    if (!type) return null;
    const id = attachmentIdOf(bytes);
    if (bytes.length <= LIMITS.attachmentBytes && this.images.size < MOST_IMAGES && !this.images.has(id))
      this.images.set(id, { id, name: name?.slice(0, LIMITS.nameChars) ?? type.replace("/", "."), bytes });
    return { id, kept: this.images.has(id) };
  }

  /** With the start of its id, so that two different screenshots do not read as one result repeated. */
  #mark(base64: string): string | null {
    const taken = this.take(base64);
    return taken && `[image ${taken.id.slice(0, 8)}${taken.kept ? "" : ", not kept"}]`;
  }

  /** With `verbatim`, an image inside a longer text stays, since that text is what was run or written. */
  replace(value: unknown, verbatim: boolean): unknown {
    if (!mayHoldImage(value)) return value;
    if (typeof value === "string") {
      const whole = WHOLE.exec(value)?.[1];
      if (whole) return this.#mark(whole) ?? value;
      return verbatim ? value : value.replace(EMBEDDED, (found, base64: string) => this.#mark(base64) ?? found);
    }
    if (Array.isArray(value)) return value.map((inner) => this.replace(inner, verbatim));
    const copy: JsonObject = {};
    for (const [key, inner] of Object.entries(asObject(value))) setField(copy, key, this.replace(inner, verbatim));
    return copy;
  }

  /** An entry whose `url` is an image names it as an attachment instead. */
  entry(entry: unknown): unknown {
    const { url, ...rest } = asObject(entry);
    const base64 = typeof url === "string" && WHOLE.exec(url)?.[1];
    const label = typeof rest.label === "string" ? rest.label : this.fileName;
    const taken = base64 && this.take(base64, label);
    return taken ? { ...rest, label, attachment: taken.id } : entry;
  }
}

/** A copy of an event whose images, wherever it had them in base64, are attachments in its `evidence`. */
export function takeImages<T extends object>(event: T): { event: T; images: InlineImage[] } {
  if (!mayHoldImage(event) || isDeeperThan(event, LIMITS.nesting)) return { event, images: [] };
  const { evidence, ...fields } = asObject(event);
  const label = fileNameIn(fields.input);
  const taker = new Taker(label);
  const entries = Array.isArray(evidence) ? evidence.map((entry) => taker.entry(entry)) : [];
  for (const key of Object.keys(fields)) setField(fields, key, taker.replace(fields[key], key === "input"));
  const named = new Set(entries.map((entry) => isObject(entry) && entry.attachment));
  for (const id of taker.images.keys()) if (!named.has(id)) entries.push({ label, attachment: id });
  // Evidence that is no list stays as it is, for the schema to refuse.
  const isList = entries.length > 0 && Array.isArray(evidence ?? []);
  if (isList || evidence !== undefined) fields.evidence = isList ? entries : evidence;
  return { event: fields as T, images: [...taker.images.values()] };
}
