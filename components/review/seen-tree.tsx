"use client";

import { type ComponentProps, createContext, type ReactNode, useContext, useState } from "react";
import { ChangesView } from "@/components/changes/changes-view";

const Seen = createContext({ seen: null as string | null, setSeen(_tree: string | null) {} });

/**
 * Holds the snapshot that the person has had before them: the one that the screen opened with, or whose diff they loaded
 * since. A live update does not move it, so a review never names work that arrived under their thumb. For work with
 * no snapshot, the time at which it became ready stands in.
 */
export function SeenTree({ tree, children }: { tree: string | null; children: ReactNode }) {
  const [seen, setSeen] = useState(tree);
  return <Seen value={{ seen, setSeen }}>{children}</Seen>;
}

export const useSeenTree = () => useContext(Seen);

export function SeenChanges(props: Omit<ComponentProps<typeof ChangesView>, "onTreeShown">) {
  return <ChangesView {...props} onTreeShown={useSeenTree().setSeen} />;
}
