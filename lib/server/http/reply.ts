/** What a handler gives. `{ status, json }` spares a busy route the web stream that every `Response` makes. */
export type Reply = Response | { status: 200; json: object };

export const isResponse = (reply: Reply): reply is Response => "headers" in reply;

export const toResponse = (reply: Reply) => (isResponse(reply) ? reply : Response.json(reply.json));
