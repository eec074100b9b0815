import type { ReactNode } from "react";
import { LiveStatus } from "@/components/ui/live";
import { type Back, BackLink } from "./back-link";
import { TabTitle } from "./tab-title";

interface Props {
  title: ReactNode;
  /** For the browser's tab, when `title` is more than text. */
  tabTitle?: string;
  /** A line under the title. */
  description?: ReactNode;
  back?: Back;
  /** Stands at the top left when there is no way back. */
  above?: ReactNode;
  /** Stands at the top right, after the connection's state. */
  corner?: ReactNode;
  /** A control at the right of the title. */
  action?: ReactNode;
}

export function PageHeader({ title, tabTitle, description, back, above, corner, action }: Props) {
  return (
    <header className="mb-5">
      <TabTitle>{tabTitle ?? (typeof title === "string" ? title : "Review")}</TabTitle>
      <div className="flex min-h-11 items-center justify-between gap-3 text-muted text-sm">
        {back ? <BackLink {...back} /> : <div className="min-w-0 flex-1">{above}</div>}
        <div className="flex shrink-0 items-center gap-3">
          <LiveStatus />
          {corner}
        </div>
      </div>
      <div className="flex items-start justify-between gap-3">
        <h1 className="min-w-0 font-bold text-2xl leading-tight tracking-tight">{title}</h1>
        {action && <div className="-my-1.5 shrink-0">{action}</div>}
      </div>
      {description && <div className={`text-muted text-sm ${action ? "mt-2" : "mt-1"}`}>{description}</div>}
    </header>
  );
}
