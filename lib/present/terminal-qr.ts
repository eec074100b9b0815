import encodeQR from "qr";

/** The blocks stand for the light parts, so a terminal is told to draw white on black whatever its theme. */
export function drawQr(text: string, isTerminal: boolean): string {
  const rows = encodeQR(text, "ascii", { border: 3 }).trimEnd().split("\n");
  return rows.map((row) => (isTerminal ? `  \x1b[97;40m${row}\x1b[0m` : `  ${row}`)).join("\n");
}
