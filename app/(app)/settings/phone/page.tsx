import { headers } from "next/headers";
import { AddressAdvice } from "@/components/devices/address-advice";
import { PairingOffer } from "@/components/devices/pairing-offer";
import { PushSetup } from "@/components/notify/push-setup";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { param, type SearchParams } from "@/lib/present/timeline-query";
import { pairingState } from "@/lib/server/access/pairing";
import { addressesFor } from "@/lib/server/devices/addresses";
import { requirePerson } from "@/lib/server/http/page-context";

export const metadata = { title: "Pair a phone" };

export default async function PhonePage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const ctx = await requirePerson();
  const me = ctx.caller;
  const onThePhone = Boolean(param((await searchParams).paired));
  const state = await pairingState(ctx, me.via.id);
  return (
    <>
      <PageHeader
        title={onThePhone ? "This device is paired" : "Pair a phone"}
        description={onThePhone && `Signed in as ${me.email}. Here is what is left.`}
        back={{ href: "/settings", label: "Settings" }}
      />
      <Section title="Check the address">
        <Card className="space-y-2">
          <AddressAdvice addresses={addressesFor(ctx, await headers())} />
        </Card>
      </Section>
      {!onThePhone && (
        <Section title="Sign in on the phone">
          <Card className="space-y-3">
            <p>Scan the QR code with its camera. Whoever does is signed in as you.</p>
            <PairingOffer state={state} />
          </Card>
        </Section>
      )}
      <Section title="Add it to the Home Screen">
        <Card className="space-y-3">
          <p>
            <strong>iPhone:</strong> in Safari, tap Share, then Add to Home Screen. Push works only from there.
          </p>
          <p>
            <strong>Android:</strong> in Chrome's menu, tap Add to Home screen.
          </p>
          <p>If the new icon opens on the sign-in page, type a pairing code there.</p>
          {onThePhone && <PairingOffer state={state} codeOnly />}
        </Card>
      </Section>
      <Section title="Send a test push" id="push">
        <Card className="grid grid-cols-1 gap-3">
          {!onThePhone && <p>Do this on the phone, from its Home Screen icon: open Settings → Pair a phone there.</p>}
          <PushSetup />
        </Card>
      </Section>
      <Section title="Keep the server awake">
        <Notice tone="warn" title="A sleeping laptop stops everything">
          While the server sleeps, no notification is sent and no agent gets its answer. Keep it plugged in with sleep
          turned off, or run Loopwatch on a machine that stays on.
        </Notice>
      </Section>
      <ButtonLink
        href={onThePhone ? "/" : "/settings/devices"}
        variant={onThePhone ? "primary" : "secondary"}
        className="mt-6 w-full"
      >
        {onThePhone ? "Done" : "See signed-in devices"}
      </ButtonLink>
    </>
  );
}
