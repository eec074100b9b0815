/** The sizes that the API accepts. docs/reference/api.md lists what happens past each. */
export const LIMITS = {
  bodyBytes: 32 * 1024 * 1024,
  eventsInBody: 10_000,
  nesting: 64,
  nameChars: 200,
  textBytes: 64 * 1024,
  requestBytes: 1024 * 1024,
  attachmentBytes: 10 * 1024 * 1024,
  waitSeconds: 55,
  pageDefault: 50,
  pageMax: 1000,
} as const;
