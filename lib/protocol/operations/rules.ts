import { operations } from "./operation";

export const ruleOperations = operations({});
