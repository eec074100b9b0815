import type { Role } from "@/lib/protocol/access";

interface Visitor {
  /** The base of links for this caller. */
  baseUrl: string;
}

/** Reports and asks for one project. It can never decide. */
export interface Agent extends Visitor {
  kind: "agent";
  tokenId: string;
  projectId: string;
  project: string;
}

export interface Person extends Visitor {
  kind: "person";
  id: string;
  name: string;
  email: string;
  role: Role;
  /** The personal token or the browser session that they came with. */
  via: { kind: "token" | "session"; id: string };
}

export type Caller = Agent | Person;
