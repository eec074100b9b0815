import { format, stripVTControlCharacters } from "node:util";

const BANNER_LINE =
  /^(?:▲ Next\.js |- (?:Local|Network|Debugger port|Environments): |✓ (?:Ready in|Running next\.config) )/;

/**
 * Keeps Next's banner, which no option turns off, out of `console.log`. It says that the server is ready before the
 * database is open.
 */
export function hideNextBanner(): void {
  const { log } = console;
  console.log = (...parts: unknown[]) => {
    const [first] = parts;
    if (typeof first !== "string" || !BANNER_LINE.test(stripVTControlCharacters(first))) log(...parts);
  };
}

/**
 * Hands `console.error` and `console.warn` to `write`. Next has no logger option, and prints a page's error whole,
 * which for a failed query includes its parameters. `text` leaves out every object, for the same reason.
 */
export function redirectConsoleErrors(
  write: (level: "error" | "warn", error: Error | undefined, text: string) => void,
) {
  for (const level of ["error", "warn"] as const) {
    console[level] = (...parts: unknown[]) => {
      const error = parts.find((part) => part instanceof Error);
      write(level, error, stripVTControlCharacters(format(...parts.filter((part) => typeof part !== "object"))));
    };
  }
}
