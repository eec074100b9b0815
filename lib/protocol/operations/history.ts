import { operations } from "./operation";

export const historyOperations = operations({});
