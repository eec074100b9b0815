import type { z } from "zod";
import type { Role } from "../access";

/** Who may call: an agent token, a person with at least this role, or anyone at all. */
export type Access = "agent" | Role | "anyone";

/** One route and method. Its handler is built from this, and so is the OpenAPI document. */
export interface Operation {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  summary: string;
  access: readonly Access[];
  query?: z.ZodObject;
  /** A JSON body of at most 1 MiB, parsed before the handler runs. */
  body?: z.ZodType;
  /** Only describes a body that the handler reads for itself: JSON by its schema, or a media type. */
  rawBody?: z.ZodType | string;
  /** JSON by its schema, or another media type by its name. */
  replies: Record<number, z.ZodType | string | null>;
}

export const operations = <const T extends Record<string, Operation>>(all: T) => all;
