import { operations } from "./operation";

export const deviceOperations = operations({});
