import { Doorway } from "@/components/access/doorway";
import { PairingForm } from "@/components/access/pairing-form";
import { ButtonLink } from "@/components/ui/button";
import { readPairingLink } from "@/lib/access/pairing";
import { currentPerson } from "@/lib/access/require-person";

export default async function PairPage({ params }: { params: Promise<{ link: string }> }) {
  const { link } = await params;
  const [offer, me] = await Promise.all([readPairingLink(link), currentPerson()]);
  if (!offer) {
    return (
      <Doorway title="This link no longer works">
        <p>It was used already or has expired. Make a new one under Settings → Pair a phone.</p>
        <ButtonLink href="/" className="w-full">
          {me ? "Open Loopwatch" : "Sign in another way"}
        </ButtonLink>
      </Doorway>
    );
  }
  return (
    <Doorway
      title="Pair this device"
      footer="The link works once. If it opened inside another app, move to your browser first."
    >
      <p>
        This browser will be signed in as <strong>{offer.email}</strong>.
      </p>
      <PairingForm link={link} next="/settings/phone?paired=1" />
    </Doorway>
  );
}
