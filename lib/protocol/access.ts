import { z } from "zod";
import { timestamp } from "./fields";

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

/** What a person or a token is called. */
export const label = z.string().trim().min(1, "must not be blank").max(200);

export const member = z.object({ id: z.string(), name: z.string(), email: z.string(), role: z.enum(ROLES) });
export type Member = z.infer<typeof member>;

export const passwordChange = z.object({ current: z.string().max(1000), password });
export type PasswordChange = z.infer<typeof passwordChange>;

export const invitationInput = z.object({ email, role: z.enum(ROLES) });
export type InvitationInput = z.infer<typeof invitationInput>;

export const invitation = z.object({ id: z.string(), email: z.string(), role: z.enum(ROLES), expiresAt: timestamp });
export type Invitation = z.infer<typeof invitation>;

export const acceptance = z.object({ link: z.string().max(200), name: label, password });
export type Acceptance = z.infer<typeof acceptance>;

/** An agent token has a project, a personal token a person. */
export const tokenSummary = z.object({
  id: z.string(),
  name: z.string(),
  project: z.string().nullable(),
  person: member.pick({ id: true, name: true }).nullable(),
  createdAt: timestamp,
  /** To the minute. */
  lastUsedAt: timestamp.nullable(),
});
export type TokenSummary = z.infer<typeof tokenSummary>;

/** It stands in URLs and on command lines as it is. */
export const projectName = z
  .string()
  .trim()
  .max(64)
  .regex(/^[a-z0-9][\w.-]*$/i, "must start with a letter or digit, and hold only letters, digits, `.`, `_` and `-`");

export const projectSummary = z.object({
  name: z.string(),
  demo: z.boolean(),
  runs: z.int(),
  retentionDays: z.int(),
  createdAt: timestamp,
});
export type ProjectSummary = z.infer<typeof projectSummary>;
