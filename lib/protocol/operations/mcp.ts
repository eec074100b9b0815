import { operations } from "./operation";

export const mcpOperations = operations({});
