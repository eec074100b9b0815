"use client";

import { Sentence } from "@/components/agent-text/text";
import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure } from "@/components/ui/disclosure";
import { Notice } from "@/components/ui/notice";
import { useHydrated } from "@/components/ui/use-hydrated";
import { type Addresses, phoneUrl, reachOf } from "@/lib/protocol/present/reach";

const REACH = {
  machine: {
    tone: "bad",
    title: "A phone cannot reach this address",
    advice: "Start the server with `--host 0.0.0.0` to open it to your own network.",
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
export function AddressAdvice({ addresses, port }: { addresses: Addresses; port: number }) {
  // A proxy may hide from the server what the address bar says.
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
      {!addresses.publicUrl && (
        <Notice tone="warn" title="No public URL is set">
          <Sentence>Links in notifications may not open on your phone. Start the server with `--public-url`.</Sentence>
        </Notice>
      )}
      {(plain || reach === "machine" || reach === "lan") && (
        <Disclosure label="Get an HTTPS address that works anywhere">
          <p className="text-sm">Install Tailscale on the server and on your phone. Then, on the server:</p>
          <CodeBlock copy={`tailscale serve --bg ${port}`}>tailscale serve --bg {port}</CodeBlock>
          <p className="text-sm">
            <Sentence>
              Restart Loopwatch with `--public-url` and the address that this prints, then pair. For Caddy, nginx or a
              tunnel, see `docs/phone.md`.
            </Sentence>
          </p>
        </Disclosure>
      )}
    </>
  );
}
