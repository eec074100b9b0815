import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "./card";

interface Props {
  icon?: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: Props) {
  return (
    <Card className="flex flex-col items-center py-8 text-center">
      {Icon && <Icon aria-hidden className="mb-3 size-11 rounded-full bg-well p-3 text-muted" />}
      <p className="font-semibold">{title}</p>
      {children && <div className="mt-1 max-w-sm text-muted text-sm">{children}</div>}
      {action && <div className="mt-4">{action}</div>}
    </Card>
  );
}
