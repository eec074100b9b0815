import type { ReactNode } from "react";
import { SettingsMenu } from "@/components/settings/menu";
import { settingsPagesFor } from "@/components/settings/pages";
import { requirePerson } from "@/lib/server/http/page-context";

export default async function SettingsLayout({ children }: { children: ReactNode }) {
  const ctx = await requirePerson();
  const { role } = ctx.caller;
  return (
    <div className="lg:grid lg:grid-cols-[13rem_minmax(0,44rem)] lg:gap-8">
      <SettingsMenu pages={settingsPagesFor(role)} />
      <div className="min-w-0">{children}</div>
    </div>
  );
}
