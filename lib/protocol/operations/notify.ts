import { operations } from "./operation";

export const notifyOperations = operations({});
