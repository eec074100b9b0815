import { ConfirmButton } from "@/components/ui/confirm-button";
import type { Member } from "@/lib/protocol/access";

/** For someone whose account at the provider was replaced. */
export function UnlinkButton({ person }: { person: Pick<Member, "id" | "email"> }) {
  return (
    <ConfirmButton
      label="Unlink single sign-on…"
      className="w-full"
      title="Unlink single sign-on?"
      confirm="Unlink"
      call={{ method: "DELETE", path: `/api/v1/people/${person.id}/identity` }}
    >
      The next account that signs in with the verified address {person.email} takes this one’s place, with its role and
      tokens. Browsers signed in with that address are signed out, except this one.
    </ConfirmButton>
  );
}
