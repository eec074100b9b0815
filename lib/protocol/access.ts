import { z } from "zod";
import { personName, timestamp } from "./fields";
import { REASONS } from "./runs";

/** Each role may do all that those before it may. */
export const ROLES = ["viewer", "reviewer", "owner"] as const;
export type Role = (typeof ROLES)[number];

export const hasRole = (role: Role, needed: Role) => ROLES.indexOf(role) >= ROLES.indexOf(needed);

export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(200)
  .regex(/^[^\s@]+@[^\s@]+$/, "must be an email address");

export const MIN_PASSWORD_LENGTH = 8;
export const password = z.string().min(MIN_PASSWORD_LENGTH).max(1000);

export const accountInput = z.object({ link: z.string().max(200), email, password });
export type AccountInput = z.infer<typeof accountInput>;

/** What a person or a token is called. */
export const label = z.string().trim().min(1, "must not be blank").max(200);

export const member = z.object({ id: z.string(), name: z.string(), email: z.string(), role: z.enum(ROLES) });
export type Member = z.infer<typeof member>;

export const MEMBER_ROLES = ["viewer", "reviewer"] as const;
export type MemberRole = (typeof MEMBER_ROLES)[number];

/** A person with the role that they have in one project, in place of their own. */
export const projectMember = member.extend({ project: z.string(), role: z.enum(MEMBER_ROLES) });
export type ProjectMember = z.infer<typeof projectMember>;

export const passwordChange = z.object({ current: z.string().max(1000), password });
export type PasswordChange = z.infer<typeof passwordChange>;

export const invitationInput = z.object({ email, role: z.enum(ROLES) });
export type InvitationInput = z.infer<typeof invitationInput>;

export const invitation = z.object({ id: z.string(), email: z.string(), role: z.enum(ROLES), expiresAt: timestamp });
export type Invitation = z.infer<typeof invitation>;

export const acceptance = z.object({ link: z.string().max(200), name: label, password });
export type Acceptance = z.infer<typeof acceptance>;

export const NOW_SHOWS = ["mine", "all"] as const;
export type NowShows = (typeof NOW_SHOWS)[number];

/** The id of the person to whom a machine or an agent token is to belong. Null: nobody. */
export const ownerId = z.uuid("must be a person's id").toLowerCase().nullable();

/** An agent token has a project, a personal token a person. */
export const tokenSummary = z.object({
  id: z.string(),
  name: z.string(),
  project: z.string().nullable(),
  person: personName.nullable(),
  /** Whose an agent token's runs are. It gives the token none of their rights. */
  owner: personName.nullable(),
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
  .regex(
    /^[a-z0-9][\w.-]*$/i,
    "must start with a letter or digit, and hold only letters, digits, dots, dashes and underscores",
  );

/** What goes with a project, besides its runs. */
export const projectContents = z.object({
  /** Those in force. */
  rules: z.int(),
  schedules: z.int(),
  tokens: z.int(),
  hosts: z.int(),
  /** The names of the destinations that are limited to it. They stay, and get nothing more. */
  destinations: z.array(z.string()),
});
export type ProjectContents = z.infer<typeof projectContents>;

export const projectSummary = z.object({
  name: z.string(),
  demo: z.boolean(),
  runs: z.int(),
  retentionDays: z.int(),
  levels: z.array(z.string()).optional(),
  minimumLevel: z.string().nullable().optional(),
  warnOnly: z.array(z.enum(REASONS)).optional(),
  restricted: z.boolean().optional(),
  rulesByOwnersOnly: z.boolean().optional(),
  escalateAfterMinutes: z.number().nullable().optional(),
  sharedDestinations: z.array(z.string()).optional(),
  createdAt: timestamp,
});
export type ProjectSummary = z.infer<typeof projectSummary>;
