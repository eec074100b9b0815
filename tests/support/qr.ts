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
