/**
 * Control sequences (colours, cursor moves), one-line OSC strings (titles, links), character-set choices, and the
 * two-character escapes of progress bars. None can match across the next ESC, so the time is linear.
 */
// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences are made of control characters
const ANSI = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-Z]|[78=>DEMc])/g;

/** Node's `stripVTControlCharacters` would not do, because this also runs in the browser. */
export const stripAnsi = (text: string) => text.replace(ANSI, "");
