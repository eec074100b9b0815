import { PairingForm } from "@/components/access/pairing-form";
import { StandalonePage } from "@/components/access/standalone-page";
import { ButtonLink } from "@/components/ui/button";
import { readPairingLink } from "@/lib/server/access/pairing";
import { anonymousPage, currentPerson } from "@/lib/server/http/page-context";

export default async function PairPage({ params }: { params: Promise<{ link: string }> }) {
  const { link } = await params;
  const [offer, me] = await Promise.all([readPairingLink(await anonymousPage(), link), currentPerson()]);
  if (!offer) {
    return (
      <StandalonePage title="This link no longer works">
        <p>
          It was used already or has expired. Make a new one under Settings → Pair a phone, or run “loopwatch phone”
          again.
        </p>
        <ButtonLink href="/" className="w-full">
          {me ? "Open Loopwatch" : "Sign in another way"}
        </ButtonLink>
      </StandalonePage>
    );
  }
  return (
    <StandalonePage
      title="Pair this device"
      footer="The link works once. If it opened inside another app, move to your browser first."
    >
      <p>
        This browser will be signed in as <strong>{offer.email}</strong>.
      </p>
      <PairingForm link={link} next="/settings/phone?paired=1" />
    </StandalonePage>
  );
}
