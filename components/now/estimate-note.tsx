"use client";

import { useEffect, useState } from "react";
import { Button } from "@/components/ui/button";

/** Shown until it has been dismissed in this browser, which `cookie` remembers. */
export function EstimateNote({ cookie, dismissed }: { cookie: string; dismissed: boolean }) {
  const [pressed, setPressed] = useState(false);
  const isRead = dismissed || pressed;
  // Set at every visit, since Safari keeps a script's cookie for only a week.
  useEffect(() => {
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
    if (isRead) document.cookie = `${cookie}=1; path=/; max-age=31536000; samesite=lax`;
  }, [cookie, isRead]);
  if (isRead) return null;
  return (
    <div className="flex items-center gap-2 text-muted text-sm">
      <p>Costs are estimated at API prices. A subscription is not billed this way.</p>
      <Button variant="quiet" className="shrink-0" onClick={() => setPressed(true)}>
        Got it
      </Button>
    </div>
  );
}
