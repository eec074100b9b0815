import type { ReactNode } from "react";
import { PushCheck } from "@/components/notify/push-check";
import { Installed } from "@/components/shell/installed";
import { LiveProvider } from "@/components/shell/live";
import { Navigation } from "@/components/shell/navigation";
import { Shortcuts } from "@/components/shell/shortcuts";
import { requirePerson } from "@/lib/access/require-person";
import { countPending } from "@/lib/screens/now";

export default async function AppLayout({ children }: { children: ReactNode }) {
  await requirePerson();
  const waiting = await countPending();
  return (
    <LiveProvider renderedAt={Date.now()}>
      <div className="group/shell pr-[env(safe-area-inset-right)] pl-[env(safe-area-inset-left)] lg:pl-56">
        <Navigation waiting={waiting} />
        <main className="mx-auto flex min-h-dvh max-w-2xl flex-col px-4 pt-[env(safe-area-inset-top)] pb-[calc(6rem+env(safe-area-inset-bottom))] has-data-action-bar:pb-0 lg:max-w-6xl lg:px-8 lg:pt-3">
          {children}
        </main>
      </div>
      <Shortcuts />
      <PushCheck />
      <Installed waiting={waiting} />
    </LiveProvider>
  );
}
