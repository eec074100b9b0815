import { cloneElement, isValidElement, type ReactNode } from "react";

/** Keys a list by position. For items that have no id and may repeat, such as the lines of a diff. */
export const keyedByIndex = (nodes: ReactNode[]) =>
  nodes.map((node, key) => (isValidElement(node) ? cloneElement(node, { key }) : node));
