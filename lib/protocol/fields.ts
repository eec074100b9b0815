import { z } from "zod";
import { LIMITS } from "./limits";

/** An id, key or name. Capped, because these go into indexes. */
export const name = z.string().min(1).max(LIMITS.nameChars);
export const timestamp = z.string().meta({ format: "date-time" });
export const evidenceLink = z.looseObject({ label: z.string().optional(), url: z.string().optional() });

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

export const problemBody = z.looseObject({
  type: z.string(),
  title: z.string(),
  status: z.number(),
  code: z.string(),
  detail: z.string(),
});
export type ProblemBody = z.infer<typeof problemBody>;
