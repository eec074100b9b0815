import { hasRole, type Role } from "@/lib/protocol/access";

interface SettingsPage {
  href: string;
  title: string;
  about: string;
  /** The least role that may open it. */
  role: Role;
}

/** A page under app/(app)/settings is listed by adding it here. */
const PAGES: SettingsPage[] = [];

export const settingsPagesFor = (role: Role) => PAGES.filter((page) => hasRole(role, page.role));
