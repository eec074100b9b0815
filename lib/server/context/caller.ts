import type { Role } from "@/lib/protocol/access";

interface CallerBase {
  /** The base of links for this caller. */
  baseUrl: string;
}

/** Reports and asks for one project. It can never decide. */
export interface Agent extends CallerBase {
  kind: "agent";
  tokenId: string;
  projectId: string;
  project: string;
  /** The token's hash, for as long as it is known only from memory. Meanwhile nothing may be committed or answered. */
  unconfirmedHash?: string;
}

export interface ProjectRole {
  project: string;
  /** Null if the project is hidden from them. */
  role: Role | null;
  rulesByOwnersOnly: boolean;
}

export interface Person extends CallerBase {
  kind: "person";
  id: string;
  name: string;
  email: string;
  /** Their own. For what concerns a project, ask `roleIn`. */
  role: Role;
  /** By id, the projects that their own role does not say all about. An owner has none. */
  projectRoles: Record<string, ProjectRole>;
  /** The role that this request takes. A project where they have a lesser one is out of its scope. */
  actingAs?: Role;
  /** The personal token or the browser session that they came with. */
  via: { kind: "token" | "session"; id: string };
}

/** On a route that is open to anyone, and before a caller has been identified. */
export interface Anonymous extends CallerBase {
  kind: "anonymous";
}

/** Loopwatch itself: starting up, sweeping, folding. */
export interface Server extends CallerBase {
  kind: "server";
}

export type Caller = Agent | Person | Anonymous | Server;
