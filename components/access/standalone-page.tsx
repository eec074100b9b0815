import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";
import { Card } from "@/components/ui/card";
import { TabTitle } from "@/components/ui/tab-title";

/** The layout of a page that has no navigation, such as sign-in or an error. */
export function StandalonePage({
  title,
  footer,
  children,
}: {
  title: string;
  footer?: ReactNode;
  children: ReactNode;
}) {
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-5 px-4 py-8">
      <TabTitle>{title}</TabTitle>
      <Logo />
      <Card className="space-y-4 p-5">
        <h1 className="font-bold text-2xl leading-tight tracking-tight">{title}</h1>
        {children}
      </Card>
      {footer && <p className="px-1 text-muted text-sm">{footer}</p>}
    </main>
  );
}
