"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { type RunTab, tabLink } from "@/lib/present/run-tabs";

const TAB_OF_ANCHOR = new Map<string, RunTab>([
  ["#timeline", "activity"],
  ["#progress", "checks"],
]);

/** A link from before there were tabs may give only an anchor, which the server never sees. */
export function FollowAnchor({ runId }: { runId: string }) {
  const router = useRouter();
  useEffect(() => {
    const tab = TAB_OF_ANCHOR.get(location.hash);
    if (tab && !location.search) router.replace(tabLink(runId, tab));
  }, [router, runId]);
  return null;
}
