import jsQR from "jsqr";

/** Decodes with another library than the one that encodes. */
export function decodeQr(
  width: number,
  height: number,
  isLight: (x: number, y: number) => boolean,
): string | undefined {
  const pixels = new Uint8ClampedArray(width * height * 4);
  for (let n = 0; n < width * height; n++) {
    if (isLight(n % width, Math.floor(n / width))) pixels.fill(255, n * 4, n * 4 + 4);
  }
  return jsQR(pixels, width, height, { inversionAttempts: "dontInvert" })?.data;
}

/** Reads a code that was drawn with half blocks. */
export function decodeTerminalQr(output: string): string | undefined {
  const rows = output.split("\n").filter((row) => /[█▀▄]/.test(row));
  const isLight = (x: number, y: number) => (y % 8 < 4 ? "█▀" : "█▄").includes(rows[y >> 3]?.[x >> 2] ?? " ");
  return decodeQr((rows[0]?.length ?? 0) * 4, rows.length * 8, isLight);
}
