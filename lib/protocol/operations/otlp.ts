import { operations } from "./operation";

export const otlpOperations = operations({});
