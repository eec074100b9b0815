import { useEffect, useState } from "react";
import { callApi } from "@/components/ui/call-api";

interface Fetched<T> {
  key: string;
  data?: T;
  error?: string;
}

/** Gets `path` once, and again only when it or `version` changes. The last reply stays until the next has come. */
export function useFetched<T>(path: string | null, version = "") {
  const [attempt, setAttempt] = useState(0);
  const [fetched, setFetched] = useState<Fetched<T>>();
  const key = JSON.stringify([path, version, attempt]);
  useEffect(() => {
    if (path === null) return;
    let isWanted = true;
    void callApi<T>("GET", path).then((result) => {
      if (!isWanted) return;
      if (result.ok) return setFetched({ key, data: result.data });
      const error = result.status === 0 ? "Loopwatch did not answer. Check your connection." : result.detail;
      setFetched((last) => ({ key, data: last?.data, error }));
    });
    return () => {
      isWanted = false;
    };
  }, [path, key]);
  const loading = path !== null && fetched?.key !== key;
  return {
    data: fetched?.data,
    error: loading ? undefined : fetched?.error,
    loading,
    retry: () => setAttempt(attempt + 1),
  };
}
