import type { ReactNode } from "react";
import { LiveProvider } from "@/components/shell/live";
import { Navigation } from "@/components/shell/navigation";
import { Shortcuts } from "@/components/shell/shortcuts";
import { requirePerson } from "@/lib/access/require-person";

export default async function AppLayout({ children }: { children: ReactNode }) {
  await requirePerson();
  return (
    <LiveProvider renderedAt={Date.now()}>
      <div className="group/shell lg:pl-56">
        <Navigation waiting={0} />
        <main className="mx-auto max-w-2xl px-4 pt-[env(safe-area-inset-top)] pb-28 lg:max-w-6xl lg:px-8 lg:pt-3">
          {children}
        </main>
      </div>
      <Shortcuts />
    </LiveProvider>
  );
}
