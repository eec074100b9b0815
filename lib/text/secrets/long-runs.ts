import type { Span } from "./value";

/**
 * Gives a function that finds the runs of `least` or more ASCII characters that fit `character`. It looks only at every
 * `least`th character until one fits, which makes it several times quicker than a pattern.
 */
export function longRuns(character: RegExp, least: number): (text: string) => Span[] {
  const table = Uint8Array.from({ length: 128 }, (_, code) => Number(character.test(String.fromCharCode(code))));
  const fits = (code: number) => code < 128 && table[code] === 1;
  return (text) => {
    const runs: Span[] = [];
    for (let start = 0; start + least <= text.length; ) {
      let back = start + least - 1;
      while (back >= start && fits(text.charCodeAt(back))) back--;
      if (back >= start) start = back + 1;
      else {
        let end = start + least;
        while (end < text.length && fits(text.charCodeAt(end))) end++;
        runs.push({ start, end });
        start = end + 1;
      }
    }
    return runs;
  };
}
