import { type SyntheticEvent, useState } from "react";
import { Button } from "./button";
import { CodeBlock } from "./code-block";
import { isInstalled, isIos } from "./device";
import { ErrorText } from "./notice";
import { useSheet } from "./use-sheet";

/** Gives the file, or an error to show. */
async function fetchFile(href: string): Promise<File | string> {
  try {
    const reply = await fetch(href);
    if (reply.status === 401) return "You are signed out. Reload the page to sign in again.";
    if (!reply.ok) return (await reply.json()).detail ?? `Loopwatch answered ${reply.status}.`;
    const disposition = reply.headers.get("content-disposition") ?? "";
    const encoded = /filename\*=UTF-8''(\S+)/.exec(disposition)?.[1];
    const name = encoded ? decodeURIComponent(encoded) : /filename="(.+?)"/.exec(disposition)?.[1];
    const content = await reply.blob();
    return new File([content], name ?? "download", { type: content.type.split(";")[0] });
  } catch {
    return "The file did not arrive. Check your connection and try again.";
  }
}

/** Whether the share sheet was shown, even if the person then cancelled it. */
async function share(file: File): Promise<boolean> {
  try {
    await navigator.share({ files: [file] });
    return true;
  } catch (error) {
    return (error as Error).name === "AbortError";
  }
}

function OpenInSafari({ href }: { href: string }) {
  const address = new URL(href, location.href).href;
  return (
    <>
      <p>This app cannot save the file. Sign in to Loopwatch in Safari, and open this address there:</p>
      <CodeBlock copy={address}>{address}</CodeBlock>
    </>
  );
}

function ShareButton({ file, href, close }: { file: File; href: string; close: () => void }) {
  const [failed, setFailed] = useState(false);
  if (failed) return <OpenInSafari href={href} />;
  return (
    <Button
      variant="primary"
      className="w-full"
      onClick={async () => ((await share(file)) ? close() : setFailed(true))}
    >
      Save or share
    </Button>
  );
}

/**
 * A download replaces an installed iOS app with a preview that has no way back. There, `start` stops the link or form
 * that it handles, and hands the file to the share sheet. Elsewhere it does nothing.
 */
export function useDownload(href: string) {
  const openSheet = useSheet();
  const [busy, setBusy] = useState(false);
  async function start(event: SyntheticEvent) {
    if (!isIos() || !isInstalled()) return;
    event.preventDefault();
    if (busy) return;
    // Over plain HTTP there is no share sheet.
    if (!("share" in navigator)) return openSheet({ title: "Download", content: () => <OpenInSafari href={href} /> });
    setBusy(true);
    const file = await fetchFile(href);
    setBusy(false);
    if (typeof file === "string") return openSheet({ title: "Download", content: () => <ErrorText>{file}</ErrorText> });
    // Safari shares only just after a tap, so a slow download needs a second one.
    if (!(await share(file)))
      openSheet({ title: file.name, content: (close) => <ShareButton {...{ file, href, close }} /> });
  }
  return { start, busy };
}
