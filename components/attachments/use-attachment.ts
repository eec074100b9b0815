import { useEffect, useState } from "react";

/** `unknown`: it is being asked for. `unreadable`: it begins as an image does, and the browser cannot draw it. */
type Found =
  | { kind: "image" | "unknown" | "missing" | "unreachable" }
  | { kind: "file" | "unreadable"; name: string; bytes: number };

const RETRY_MS = { first: 1000, most: 30_000 };
const OTHER_FILE = /\.(?!png$|jpe?g$|gif$|webp$)[a-z][a-z\d]{0,4}$/i;

async function lookUp(url: string, failedAsImage: boolean): Promise<Found> {
  const reply = await fetch(url, { method: "HEAD" }).catch(() => null);
  if (!reply?.ok) return { kind: reply?.status === 404 ? "missing" : "unreachable" };
  const isImage = reply.headers.get("content-type")?.startsWith("image/");
  if (isImage && !failedAsImage) return { kind: "image" };
  const name = /filename\*=UTF-8''(\S+)/.exec(reply.headers.get("content-disposition") ?? "")?.[1] ?? "";
  const bytes = Number(reply.headers.get("content-length"));
  return { kind: isImage ? "unreadable" : "file", name: decodeURIComponent(name), bytes };
}

/**
 * What an attachment is. An entry gives only its id, so it is tried as an image unless its label names another kind of
 * file. One that is missing is asked for again, since it may arrive after what names it.
 */
export function useAttachment(url: string, label: string) {
  const [found, setFound] = useState<Found>({ kind: OTHER_FILE.test(label) ? "unknown" : "image" });
  const [imageFailures, setImageFailures] = useState(0);
  const isOpen = ["unknown", "missing", "unreachable"].includes(found.kind);
  useEffect(() => {
    if (!isOpen) return;
    let timer: ReturnType<typeof setTimeout>;
    let stopped = false;
    async function ask(waitMs: number) {
      // An image gets a second try, since it may have arrived just after the first.
      const next = await lookUp(url, imageFailures > 1);
      if (stopped) return;
      setFound(next);
      timer = setTimeout(ask, waitMs, Math.min(waitMs * 1.5, RETRY_MS.most));
    }
    void ask(RETRY_MS.first);
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [url, isOpen, imageFailures]);
  function onImageError() {
    setImageFailures((count) => count + 1);
    setFound({ kind: "unknown" });
  }
  return { found, onImageError };
}
