import { sql } from "drizzle-orm";
import { boolean, index, integer, primaryKey, text, uniqueIndex, uuid } from "drizzle-orm/pg-core";
import type { Role } from "@/lib/protocol/access";
import type { ProjectSettings } from "@/lib/protocol/projects";
import { id, json, loopwatch, moment } from "./base";

/** What the installation makes once and every server process shares, such as the session secret. */
export const settings = loopwatch.table("settings", {
  key: text().primaryKey(),
  value: json<unknown>().notNull(),
});

export const projects = loopwatch.table("projects", {
  id: id(),
  name: text().notNull().unique(),
  demo: boolean().notNull().default(false),
  /** Only what an owner has set. */
  settings: json<Partial<ProjectSettings>>().notNull().default(sql`'{}'`),
  createdAt: moment().notNull().defaultNow(),
});

export const people = loopwatch.table(
  "people",
  {
    id: id(),
    /** Lower case. */
    email: text().notNull().unique(),
    name: text().notNull(),
    role: text().$type<Role>().notNull(),
    /** For mentions in Slack. */
    slackMemberId: text(),
    /** Null for someone who joined by single sign-on. */
    passwordHash: text(),
    /** Their account at an OpenID Connect provider, from their first single sign-on. */
    oidcIssuer: text(),
    oidcSubject: text(),
    /** Whether their Now screen, with its counts, holds what is theirs or everything. */
    nowShows: text().$type<"mine" | "all">().notNull().default("mine"),
    createdAt: moment().notNull().defaultNow(),
  },
  (table) => [uniqueIndex().on(table.oidcIssuer, table.oidcSubject)],
);

/** The person whom something belongs to. It is nobody's once they are removed. */
export const ownerId = () => uuid().references(() => people.id, { onDelete: "set null" });

/** A person's role in one project, in place of their own. */
export const members = loopwatch.table(
  "members",
  {
    personId: uuid()
      .notNull()
      .references(() => people.id, { onDelete: "cascade" }),
    projectId: uuid()
      .notNull()
      .references(() => projects.id, { onDelete: "cascade" }),
    role: text().$type<Exclude<Role, "owner">>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.personId, table.projectId] })],
);

/** A signed-in browser. The cookie names its row, so deleting the row signs it out. */
export const sessions = loopwatch.table("sessions", {
  id: id(),
  personId: uuid()
    .notNull()
    .references(() => people.id, { onDelete: "cascade" }),
  userAgent: text().notNull(),
  createdAt: moment().notNull().defaultNow(),
  lastSeenAt: moment().notNull().defaultNow(),
});

/**
 * An offer to sign in another device. A browser's has its session, and goes with that; one from `loopwatch phone` has a
 * person. A hash is null once used.
 */
export const pairings = loopwatch.table("pairings", {
  id: id(),
  sessionId: uuid()
    .unique()
    .references(() => sessions.id, { onDelete: "cascade" }),
  personId: uuid()
    .unique()
    .references(() => people.id, { onDelete: "cascade" }),
  linkHash: text().unique(),
  codeHash: text().unique(),
  expiresAt: moment().notNull(),
});

/** An agent token has a project, a personal token a person. */
export const tokens = loopwatch.table("tokens", {
  id: id(),
  hash: text().notNull().unique(),
  name: text().notNull(),
  projectId: uuid().references(() => projects.id, { onDelete: "cascade" }),
  personId: uuid().references(() => people.id, { onDelete: "cascade" }),
  /** Whose an agent token is, and so whose its runs are. It gives the token none of that person's rights. */
  ownerId: ownerId(),
  /** For the demo's token: the token or session that asked for it, and with which it ends. */
  madeBy: uuid(),
  createdAt: moment().notNull().defaultNow(),
  lastUsedAt: moment(),
  revokedAt: moment(),
});

/** A single-use link at which someone chooses a password or, where those are off, signs in. */
export const links = loopwatch.table("links", {
  hash: text().primaryKey(),
  purpose: text().$type<"setup" | "recover">().notNull(),
  expiresAt: moment().notNull(),
});

/** A single-use link that makes an account with this address and role. */
export const invitations = loopwatch.table("invitations", {
  id: id(),
  hash: text().notNull().unique(),
  email: text().notNull().unique(),
  role: text().$type<Role>().notNull(),
  invitedBy: uuid()
    .notNull()
    .references(() => people.id, { onDelete: "cascade" }),
  createdAt: moment().notNull().defaultNow(),
  expiresAt: moment().notNull(),
});

export const signInAttempts = loopwatch.table(
  "sign_in_attempts",
  {
    key: text().primaryKey(),
    count: integer().notNull(),
    resetsAt: moment().notNull(),
  },
  (table) => [index().on(table.resetsAt)],
);
