import { groupBy } from "@/lib/values/group-by";

/** A generous width for a character of a node's label, and the padding beside it. */
const CHAR_WIDTH = 7.5;
const PADDING = 8;

/** The places where a name may be broken: after a separator, or before a capital. */
const WORD_START = /(?<=[_\-./: ])(?![_\-./: ])|(?<=\p{Ll})(?=\p{Lu})/gu;
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Extended_Pictographic}]/u;

/** As much of the text's start as fits in `room` characters. */
function fitting(text: string, room: number): string {
  let used = 0;
  const fits = (char: string) => {
    used += WIDE.test(char) ? 2 : 1;
    return used <= room;
  };
  return [...text].filter(fits).join("");
}

const cut = (text: string, room: number) => (fitting(text, room) === text ? text : `${fitting(text, room - 1)}…`);
const lastWordStart = (name: string, upTo: number) =>
  [...name.matchAll(WORD_START)].findLast(({ index }) => index <= upTo)?.index ?? 0;

function sharedLength([first = "", ...others]: string[]): number {
  let shared = "";
  for (const char of first) {
    if (!others.every((other) => other.startsWith(shared + char))) break;
    shared += char;
  }
  return shared.length;
}

function wrap(name: string, room: number): string[] {
  const most = fitting(name, room).length;
  if (most === name.length) return [name];
  const atWord = lastWordStart(name, most);
  const rest = name.slice(atWord);
  const at = atWord > 0 && (fitting(rest, room) === rest || atWord > most / 2) ? atWord : most;
  return [name.slice(0, at), cut(name.slice(at), room)];
}

/** Each node's name in one or two lines. Names that would read the same get the place where they differ as the second. */
export function labelsOf(boxes: { name: string; width: number }[]): Map<string, string[]> {
  const labels = boxes.map(({ name, width }) => {
    const room = Math.floor((width - PADDING) / CHAR_WIDTH);
    return { name, room, lines: wrap(name, room) };
  });
  function tellApart(among: typeof labels): void {
    for (const alike of groupBy(among, ({ lines }) => lines.join("")).values()) {
      if (alike.length === 1) continue;
      const shared = sharedLength(alike.map(({ name }) => name));
      for (const label of alike) {
        const { name, room } = label;
        const word = lastWordStart(name, shared);
        const from = shared - word < room / 2 ? word : shared;
        label.lines = [cut(name, room), cut(name.slice(from), room)];
      }
      const stillAlike = new Set(alike.map(({ lines }) => lines.join(""))).size === 1;
      if (!stillAlike) tellApart(alike);
    }
  }
  tellApart(labels);
  return new Map(labels.map(({ name, lines }) => [name, lines]));
}
