import { CardList } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { LocalTime } from "@/components/ui/local-time";
import type { Invitation, Member } from "@/lib/protocol/access";
import { ItemRow } from "../ui/item-row";
import { ManagePerson } from "./manage-person";
import { ROLE_LABELS } from "./roles";

/** `linked` has the ids of those with a single sign-on account. */
export function PeopleList({
  people,
  me,
  linked,
}: {
  people: Member[];
  me: Pick<Member, "id" | "role">;
  linked: string[];
}) {
  const owners = people.filter(({ role }) => role === "owner").length;
  return (
    <CardList>
      {people.map((person) => {
        const onlyOwner = person.role === "owner" && owners === 1;
        return (
          <ItemRow
            key={person.id}
            name={person.id === me.id ? `${person.name} (you)` : person.name}
            action={
              me.role === "owner" &&
              !onlyOwner && <ManagePerson person={person} isLinked={linked.includes(person.id)} />
            }
          >
            {onlyOwner ? "The only owner" : ROLE_LABELS[person.role].title}
            {person.email !== person.name && ` · ${person.email}`}
            {linked.includes(person.id) && " · single sign-on"}
          </ItemRow>
        );
      })}
    </CardList>
  );
}

export function InvitationList({ invitations }: { invitations: Invitation[] }) {
  return (
    <CardList>
      {invitations.map(({ id, email, role, expiresAt }) => (
        <ItemRow
          key={id}
          name={email}
          action={
            <ConfirmButton
              label="Revoke"
              title="Revoke this invitation?"
              confirm="Revoke the invitation"
              call={{ method: "DELETE", path: `/api/v1/invitations/${id}` }}
            >
              The link for {email} stops working.
            </ConfirmButton>
          }
        >
          {ROLE_LABELS[role].title} · until <LocalTime at={expiresAt} />
        </ItemRow>
      ))}
    </CardList>
  );
}
