import { eventOperations } from "@/lib/protocol/operations/events";
import { permitFromMemory } from "@/lib/server/access/permit";
import { route } from "@/lib/server/http/route";
import { ingestBody } from "@/lib/server/ingest/ingest-events";
import { problem } from "@/lib/server/platform/problem";

export const POST = route(
  eventOperations.sendEvents,
  async ({ ctx, request }) => {
    const reply = await ingestBody(ctx, request);
    if (!reply) return problem(400, "empty_body", "The body is empty. Send an event, an array of them, or JSON Lines.");
    const [first] = reply.rejected;
    if (!first || reply.accepted + reply.duplicates > 0) return { status: 200, json: reply };
    return problem(422, "invalid_events", `No event could be stored. The first: ${first.error}`, reply);
  },
  permitFromMemory,
);
