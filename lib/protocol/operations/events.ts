import { z } from "zod";
import { anyEvent, ingestReply, knownEvent } from "../events";
import { operations } from "./operation";

const event = z.union([knownEvent, anyEvent.loose()]);

export const eventOperations = operations({
  sendEvents: {
    method: "POST",
    path: "/api/v1/events",
    summary:
      "Report events: one object, an array or JSON Lines, gzipped or not. With the sender's own time in the header Loopwatch-Sent-At, the dates of a wrong clock are corrected",
    access: ["agent"],
    rawBody: z.union([event, z.array(event)]),
    replies: { 200: ingestReply, 422: ingestReply },
  },
});
