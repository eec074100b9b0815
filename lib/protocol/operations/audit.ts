import { operations } from "./operation";

export const auditOperations = operations({});
