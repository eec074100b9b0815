"use client";

import { Sentence } from "@/components/agent-text/text";
import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure } from "@/components/ui/disclosure";
import { Notice } from "@/components/ui/notice";
import { useHydrated } from "@/components/ui/use-hydrated";
import { type Addresses, phoneUrl, reachOf } from "@/lib/present/reach";

const REACH = {
  machine: {
    tone: "bad",
    title: "A phone cannot reach this address",
    advice: "Run `loopwatch phone` on the server's machine. It gets an address, and pairs your phone.",
  },
  lan: {
    tone: "warn",
    title: "Works only on this network",
    advice: "Away from it, your phone cannot open Loopwatch or answer an agent.",
  },
  tailnet: {
    tone: "muted",
    title: "Looks like a Tailscale address",
    advice: "It works wherever your phone has Tailscale switched on.",
  },
  internet: {
    tone: "muted",
    title: "Looks like a public address",
    advice: "To be sure, open it on your phone with Wi-Fi off.",
  },
} as const;

/** Which address a phone gets, and what will not work there. */
export function AddressAdvice({ addresses }: { addresses: Addresses }) {
  // The address comes from the browser, since a proxy may rewrite the Host header.
  const url = phoneUrl(useHydrated() ? { ...addresses, visited: location.origin } : addresses);
  const reach = reachOf(url);
  const { tone, title, advice } = REACH[reach];
  const plain = url.startsWith("http:");
  return (
    <>
      <CodeBlock copy={url}>{url}</CodeBlock>
      <Notice tone={tone} title={title}>
        <Sentence>{advice}</Sentence>
      </Notice>
      {plain && reach !== "machine" && (
        <Notice tone={reach === "internet" ? "bad" : "warn"} title="No HTTPS">
          Everything but push works.
          {reach !== "tailnet" && " Others on the way can read the traffic, and your sign-in."}
        </Notice>
      )}
      {!addresses.publicUrl && reach !== "machine" && (
        <Notice tone="warn" title="No public URL is set">
          <Sentence>{`Links in notifications may not open on your phone. To use this address, run \`loopwatch phone ${url}\` on the server.`}</Sentence>
        </Notice>
      )}
      {(plain || reach === "machine" || reach === "lan") && (
        <Disclosure label="Get an HTTPS address that works anywhere">
          <p className="text-sm">Install Tailscale on the server and on your phone. Then, on the server:</p>
          <CodeBlock copy="loopwatch phone">loopwatch phone</CodeBlock>
          <p className="text-sm">
            <Sentence>
              It asks first, and prints a QR code to pair with. For Caddy, nginx or a tunnel, see
              `docs/reference/server.md`.
            </Sentence>
          </p>
        </Disclosure>
      )}
    </>
  );
}
