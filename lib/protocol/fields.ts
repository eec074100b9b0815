import { z } from "zod";
import { FIELD_ERROR_CODES } from "../values/field-error";
import { isTimeZone } from "../values/time-zone";
import { LIMITS } from "./limits";

/** An id, key or name. Capped, because these go into indexes. */
export const name = z.string().min(1).max(LIMITS.nameChars);
export const timestamp = z.string().meta({ format: "date-time" });
/** A link, or the id of an attachment. */
export const evidenceLink = z.looseObject({
  label: z.string().optional(),
  url: z.string().optional(),
  attachment: z.string().optional(),
});
export type Evidence = z.infer<typeof evidenceLink>;

export const listOf = <T extends z.ZodType>(item: T) => z.object({ items: z.array(item), next: z.string().nullable() });
export type List<T> = { items: T[]; next: string | null };

export const pageQuery = z.object({
  cursor: z.string().max(500).optional(),
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .transform((limit) => Math.min(limit, LIMITS.pageMax))
    .default(LIMITS.pageDefault),
});
export type PageQuery = z.infer<typeof pageQuery>;

export const waitSeconds = z.coerce
  .number()
  .min(0)
  .transform((seconds) => Math.min(seconds, LIMITS.waitSeconds))
  .default(0);

/** The header that makes a person's write safe to repeat, and what it may hold. */
export const IDEMPOTENCY_HEADER = "idempotency-key";
export const idempotencyKey = z.string().min(16).max(LIMITS.nameChars);

export const problemBody = z.looseObject({
  type: z.string(),
  title: z.string(),
  status: z.number(),
  code: z.string(),
  detail: z.string(),
  /** Where fields are at fault: each one's path, and a sentence to show beside it. */
  errors: z.array(z.object({ field: z.string(), code: z.enum(FIELD_ERROR_CODES), message: z.string() })).optional(),
});
export type ProblemBody = z.infer<typeof problemBody>;

/** A person, as something that is theirs names them. */
export const personName = z.object({ id: z.string(), name: z.string() });
export type PersonName = z.infer<typeof personName>;

export const timeZone = name.refine(isTimeZone, "must be a time zone such as Europe/Paris");
