import { operations } from "./operation";

export const insightOperations = operations({});
