import type { Role } from "@/lib/protocol/access";

export const ROLE_LABELS: Record<Role, { title: string; may: string }> = {
  viewer: { title: "Viewer", may: "Sees runs and requests, and changes nothing." },
  reviewer: { title: "Reviewer", may: "Decides requests and directs runs." },
  owner: { title: "Owner", may: "Decides requests, directs runs, and manages people, tokens and projects." },
};
