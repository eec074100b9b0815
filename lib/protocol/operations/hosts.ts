import { operations } from "./operation";

export const hostOperations = operations({});
