import { accessOperations } from "./access";
import { directiveOperations } from "./directives";
import { eventOperations } from "./events";
import type { Operation } from "./operation";
import { requestOperations } from "./requests";
import { runOperations } from "./runs";
import { serverOperations } from "./server";

/** Every route of the API. A test walks `app` and fails on a route that is not listed here. */
export const allOperations: Record<string, Operation> = {
  ...accessOperations,
  ...directiveOperations,
  ...eventOperations,
  ...requestOperations,
  ...runOperations,
  ...serverOperations,
};
