"use client";

import { usePathname } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { watchDrafts } from "@/components/ui/draft-store";
import { DraftAuthor } from "@/components/ui/use-draft";
import { OpenSheet, type Sheet } from "@/components/ui/use-sheet";

/** Holds what must outlast any card or page: the person's drafts, and the sheet that they are typing in. */
export function DraftsProvider({ personId, children }: { personId: string; children: ReactNode }) {
  const [sheet, setSheet] = useState<Sheet | null>(null);
  const path = usePathname();
  useEffect(watchDrafts, []);
  useEffect(() => {
    if (path) setSheet(null);
  }, [path]);
  // A slow send may close its sheet after the person has opened another.
  const close = () => setSheet((open) => (open === sheet ? null : open));
  return (
    <DraftAuthor value={personId}>
      <OpenSheet value={setSheet}>{children}</OpenSheet>
      <Dialog open={sheet !== null} onClose={close} title={sheet?.title ?? ""}>
        {sheet?.content(close)}
      </Dialog>
    </DraftAuthor>
  );
}
