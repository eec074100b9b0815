/** An iPhone or iPad. An iPad says that it is a Mac. */
export const isIos = () =>
  /iPhone|iPad/.test(navigator.userAgent) ||
  (navigator.userAgent.includes("Macintosh") && navigator.maxTouchPoints > 1);

/** Opened from the Home Screen. iOS may deny the media query there (WebKit bug 264218). */
export const isInstalled = () =>
  ("standalone" in navigator && navigator.standalone === true) || matchMedia("(display-mode: standalone)").matches;
