// Apart from request.ts, which the browser imports, because this brings the shell parser with it.
import type { Action } from "../protocol/requests";
import { clip } from "../text/format";
import { dangerOf } from "./danger";
import { CARD, type Decidable, endingOf, type ShownRequest } from "./request";
import { whatRuns } from "./what-runs";

/** Why what a request asks for looks destructive, or null. */
export const dangerOfRequest = ({ action }: { action?: Action }) => (action ? dangerOf(action, whatRuns) : null);

export function toDecidable(request: ShownRequest): Decidable {
  const { id, title, hold, action, editable } = request;
  return {
    id,
    title: clip(title, CARD.titleChars),
    hold,
    ending: endingOf(request),
    danger: dangerOfRequest(request),
    editable: editable ? (action ?? null) : null,
  };
}
