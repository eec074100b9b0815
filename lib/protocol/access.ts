import { z } from "zod";

/** Each role may do all that those before it may. */
export const ROLES = ["viewer", "reviewer", "owner"] as const;
export type Role = (typeof ROLES)[number];

export const hasRole = (role: Role, needed: Role) => ROLES.indexOf(role) >= ROLES.indexOf(needed);

export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(200)
  .regex(/^[^\s@]+@[^\s@]+$/, "is not an email address");

export const MIN_PASSWORD_LENGTH = 8;
export const password = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `needs ${MIN_PASSWORD_LENGTH} characters or more`)
  .max(1000);

export const accountInput = z.object({ link: z.string().max(200), email, password });
export type AccountInput = z.infer<typeof accountInput>;
