"use client";

import { useRouter } from "next/navigation";
import { startTransition, useCallback, useEffect } from "react";
import { StandalonePage } from "@/components/access/standalone-page";
import { Button } from "@/components/ui/button";
import { isReachable } from "@/components/ui/follow-changes";

const RETRY_MS = 5000;

export default function ErrorPage({ error, reset }: { error: Error & { digest?: string }; reset: () => void }) {
  const router = useRouter();
  const retry = useCallback(async () => {
    if (!(await isReachable())) return;
    startTransition(() => {
      router.refresh();
      reset();
    });
  }, [router, reset]);
  useEffect(() => {
    const tries = setInterval(retry, RETRY_MS);
    return () => clearInterval(tries);
  }, [retry]);
  return (
    <StandalonePage
      title="This screen could not be shown"
      footer={error.digest && `The server's log has the cause, under ${error.digest}.`}
    >
      <p>
        The database may be away. Decisions already made and notes you typed are kept. It tries again every few seconds.
      </p>
      <Button variant="primary" className="w-full" onClick={retry}>
        Try again
      </Button>
    </StandalonePage>
  );
}
