"use client";

import { lazy, Suspense, useState } from "react";
import { Button } from "@/components/ui/button";
import type { ListedFile } from "@/lib/present/changed-file";
import { FileList } from "./file-list";

// Loaded on demand, so that Now does not carry the code that draws a diff.
const PushDiff = lazy(async () => ({ default: (await import("./push-diff")).PushDiff }));

export function PushFiles({ requestId, files, hasDiff }: { requestId: string; files: ListedFile[]; hasDiff: boolean }) {
  const [showsDiff, setShowsDiff] = useState(false);
  const list = files.length > 0 && <FileList files={files} />;
  return (
    <>
      {hasDiff && (
        <Button className="w-full" aria-expanded={showsDiff} onClick={() => setShowsDiff(!showsDiff)}>
          {showsDiff ? "Hide the diff" : "Show the diff"}
        </Button>
      )}
      {showsDiff ? (
        <Suspense fallback={list}>
          <PushDiff requestId={requestId} />
        </Suspense>
      ) : (
        list
      )}
    </>
  );
}
