export type IncomingHeaders = Pick<Headers, "get" | "has">;

/** What the server reads of a request. A web `Request` is one, but making that costs more than Node's whole exchange. */
export interface Incoming extends Pick<Request, "method" | "url" | "signal"> {
  headers: IncomingHeaders;
  body: AsyncIterable<Uint8Array> | null;
}
