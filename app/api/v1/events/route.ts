import { decodeText, readBytes } from "@/lib/http/body";
import { problem } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { ingestEvents } from "@/lib/ingest/ingest-events";
import { splitBody } from "@/lib/ingest/split-body";
import { LIMITS } from "@/lib/protocol/limits";
import { eventOperations } from "@/lib/protocol/operations/events";

export const POST = route(eventOperations.sendEvents, async ({ caller, request }) => {
  const text = decodeText(await readBytes(request, LIMITS.bodyBytes));
  if (!text.trim())
    return problem(400, "empty_body", "The body is empty. Send an event, an array of them, or JSON Lines.");
  const items = splitBody(text);
  if (!items)
    return problem(413, "too_many_events", `A body holds ${LIMITS.eventsInBody} events at most. Send smaller batches.`);
  const reply = await ingestEvents(caller, items);
  const [first] = reply.rejected;
  if (!first || reply.rejected.length < items.length) return Response.json(reply);
  return problem(422, "invalid_events", `No event could be stored. The first: ${first.error}`, reply);
});
