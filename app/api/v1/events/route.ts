import { decodeText } from "@/lib/http/body";
import { problem } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { admit } from "@/lib/ingest/admit";
import { ingestEvents } from "@/lib/ingest/ingest-events";
import { splitBody } from "@/lib/ingest/split-body";
import { eventOperations } from "@/lib/protocol/operations/events";

export const POST = route(eventOperations.sendEvents, ({ caller, request }) =>
  admit(caller, async (admission) => {
    const text = decodeText(await admission.read(request));
    if (!text.trim())
      return problem(400, "empty_body", "The body is empty. Send an event, an array of them, or JSON Lines.");
    const { items, values } = splitBody(text);
    admission.reserve(values);
    admission.charge(items.length);
    const reply = await ingestEvents(caller, items);
    const [first] = reply.rejected;
    if (!first || reply.rejected.length < items.length) return Response.json(reply);
    return problem(422, "invalid_events", `No event could be stored. The first: ${first.error}`, reply);
  }),
);
