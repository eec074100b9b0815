import { CONNECTABLE, labelsOf } from "@/lib/harnesses/list";
import { hasRole, type Role } from "@/lib/protocol/access";

interface SettingsPage {
  href: string;
  title: string;
  about: string;
  /** The least role that may open it. */
  role: Role;
}

/** A page under app/(app)/settings is listed by adding it here. */
const PAGES: SettingsPage[] = [
  {
    href: "/settings/connect",
    title: "Connect an agent",
    about: labelsOf(CONNECTABLE, "or"),
    role: "viewer",
  },
  { href: "/settings/phone", title: "Pair a phone", about: "Sign in on your phone with a QR code", role: "viewer" },
  { href: "/settings/notifications", title: "Notifications", about: "Push, ntfy, Slack and webhooks", role: "viewer" },
  { href: "/settings/rules", title: "Rules", about: "Standing decisions for matching approvals", role: "viewer" },
  { href: "/settings/limits", title: "Limits", about: "What a run may spend, and when it pauses", role: "viewer" },
  { href: "/settings/prices", title: "Prices", about: "How cost is estimated from tokens", role: "viewer" },
  { href: "/settings/schedules", title: "Schedules", about: "Runs that are expected to start", role: "viewer" },
  { href: "/settings/projects", title: "Projects", about: "Groups of runs", role: "owner" },
  { href: "/settings/tokens", title: "Tokens", about: "How agents and scripts reach Loopwatch", role: "viewer" },
  { href: "/settings/people", title: "People", about: "Who may see and decide", role: "viewer" },
  { href: "/settings/devices", title: "Devices", about: "Browsers that are signed in", role: "viewer" },
  { href: "/settings/account", title: "Account", about: "Your own sign-in", role: "viewer" },
];

export const settingsPagesFor = (role: Role) => PAGES.filter((page) => hasRole(role, page.role));
