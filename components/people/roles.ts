import type { Role } from "@/lib/protocol/access";

export const ROLE_WORDS: Record<Role, { title: string; may: string }> = {
  viewer: { title: "Viewer", may: "Sees every project, and changes nothing." },
  reviewer: { title: "Reviewer", may: "Decides requests and directs runs, in every project." },
  owner: { title: "Owner", may: "Decides requests, directs runs, and manages people, tokens and projects." },
};
