import { SearchX } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";

export default function NotFound() {
  return (
    <>
      <PageHeader title="Not found" />
      <EmptyState
        icon={SearchX}
        title="There is nothing at this address"
        action={<ButtonLink href="/">Go to Now</ButtonLink>}
      >
        It may have been removed with its project, or your role may not reach it.
      </EmptyState>
    </>
  );
}
