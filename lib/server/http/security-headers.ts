export const EVERYWHERE = {
  "x-frame-options": "DENY",
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
};

export const ON_THE_API = { "content-security-policy": "default-src 'none'; frame-ancestors 'none'" };

export const NOT_CACHED = { "cache-control": "no-store" };
