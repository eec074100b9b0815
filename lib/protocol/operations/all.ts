import { accessOperations } from "./access";
import { attachmentOperations } from "./attachments";
import { auditOperations } from "./audit";
import { deviceOperations } from "./devices";
import { directiveOperations } from "./directives";
import { eventOperations } from "./events";
import { historyOperations } from "./history";
import { hostOperations } from "./hosts";
import { insightOperations } from "./insights";
import { limitOperations } from "./limits";
import { mcpOperations } from "./mcp";
import { notifyOperations } from "./notify";
import type { Operation } from "./operation";
import { otlpOperations } from "./otlp";
import { priceOperations } from "./prices";
import { requestOperations } from "./requests";
import { reviewOperations } from "./reviews";
import { ruleOperations } from "./rules";
import { runOperations } from "./runs";
import { serverOperations } from "./server";

/** Every route of the API. A test walks `app` and fails on a route that is not listed here. */
export const allOperations: Record<string, Operation> = {
  ...accessOperations,
  ...limitOperations,
  ...priceOperations,
  ...deviceOperations,
  ...notifyOperations,
  ...insightOperations,
  ...historyOperations,
  ...mcpOperations,
  ...otlpOperations,
  ...ruleOperations,
  ...attachmentOperations,
  ...auditOperations,
  ...hostOperations,
  ...directiveOperations,
  ...eventOperations,
  ...requestOperations,
  ...reviewOperations,
  ...runOperations,
  ...serverOperations,
};
