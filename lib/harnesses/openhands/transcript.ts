import type { Format } from "../shared/transcripts/format";
import { digest } from "../shared/transcripts/ids";
import { integer, text } from "../shared/values";
import { classicReader, isClassicEvent } from "./classic-events";
import { conversationAt } from "./conversation-folder";
import { isSdkEvent, sdkReader } from "./sdk-events";

export const format: Format = {
  conversationAt,
  recognises: (event) => isClassicEvent(event) || isSdkEvent(event),
  open(builder, origin) {
    const readClassic = classicReader(builder);
    const readSdk = sdkReader(builder);
    let key = origin.conversation;
    let rows = 0;
    return {
      read(event) {
        rows += 1;
        const id = text(event.id) ?? `${integer(event.id) ?? `row.${rows}`}`;
        // Events do not name their conversation, so outside its folder the first event names it.
        key ??= `openhands-${digest(id, text(event.timestamp))}`;
        builder.setTime(event.timestamp);
        builder.beginRun(key, { harness: "openhands" });
        (isClassicEvent(event) ? readClassic : readSdk)(id, event);
      },
    };
  },
};
