import type { ReactNode } from "react";
import { PushCheck } from "@/components/notify/push-check";
import { DecisionNotices } from "@/components/request/decision-notices";
import { DraftsProvider } from "@/components/shell/drafts-provider";
import { Installed } from "@/components/shell/installed";
import { Navigation } from "@/components/shell/navigation";
import { Shortcuts } from "@/components/shell/shortcuts";
import { LastListProvider } from "@/components/ui/back-link";
import { LiveProvider } from "@/components/ui/live";
import { requirePerson, withKeptPlans } from "@/lib/server/http/page-context";
import { requestsShownTo } from "@/lib/server/owners/mine";
import { countPending } from "@/lib/server/requests/read";

export default async function AppLayout({ children }: { children: ReactNode }) {
  const ctx = withKeptPlans(await requirePerson());
  const waiting = await countPending(ctx, requestsShownTo(ctx.caller.id));
  return (
    <LiveProvider renderedAt={ctx.clock.now()}>
      <DraftsProvider personId={ctx.caller.id}>
        <div className="group/shell pr-[env(safe-area-inset-right)] pl-[env(safe-area-inset-left)] lg:pl-56">
          <Navigation waiting={waiting} />
          <main className="mx-auto flex min-h-dvh max-w-2xl flex-col px-4 pt-[env(safe-area-inset-top)] pb-[calc(6rem+env(safe-area-inset-bottom))] has-data-action-bar:pb-0 lg:max-w-6xl lg:px-8 lg:pt-3">
            <DecisionNotices />
            <LastListProvider>{children}</LastListProvider>
          </main>
        </div>
      </DraftsProvider>
      <Shortcuts />
      <PushCheck />
      <Installed waiting={waiting} />
    </LiveProvider>
  );
}
