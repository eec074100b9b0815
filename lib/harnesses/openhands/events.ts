import type { Format } from "@/lib/harnesses/transcripts/format";
import { digest, integer, text } from "@/lib/harnesses/transcripts/values";
import { classicReader, isClassicEvent } from "./classic-events";
import { isSdkEvent, sdkReader } from "./sdk-events";

export const openHands: Format = {
  name: "OpenHands",
  recognises: (event) => isClassicEvent(event) || isSdkEvent(event),
  open(story, origin) {
    const readClassic = classicReader(story);
    const readSdk = sdkReader(story);
    let key = origin.conversation;
    let rows = 0;
    return {
      read(event) {
        rows += 1;
        const id = text(event.id) ?? `${integer(event.id) ?? `row.${rows}`}`;
        // Events do not name their conversation, so outside its folder the first event names it.
        key ??= `openhands-${digest(id, text(event.timestamp))}`;
        story.at(event.timestamp);
        story.begin(key, { harness: "openhands" });
        (isClassicEvent(event) ? readClassic : readSdk)(id, event);
      },
    };
  },
};
