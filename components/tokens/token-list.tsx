import { AssignButton } from "@/components/owners/assign-button";
import { CardList } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { ItemRow } from "@/components/ui/item-row";
import { LocalTime } from "@/components/ui/local-time";
import type { TokenSummary } from "@/lib/protocol/access";
import type { PersonName } from "@/lib/protocol/fields";

export function TokenList({ tokens, people = [] }: { tokens: TokenSummary[]; people?: PersonName[] }) {
  if (tokens.length === 0) return null;
  return (
    <CardList>
      {tokens.map(({ id, name, project, person, owner, createdAt, lastUsedAt }) => (
        <ItemRow
          key={id}
          name={name}
          action={
            <div className="flex flex-col gap-1.5">
              <AssignButton name={name} path={`/api/v1/tokens/${id}`} people={people} current={owner?.id} />
              <ConfirmButton
                label="Revoke"
                title={`Revoke “${name}”?`}
                confirm="Revoke the token"
                call={{ method: "DELETE", path: `/api/v1/tokens/${id}` }}
              >
                It stops working at once.{" "}
                {project &&
                  `Agents that use it can no longer report to ${project}, or get an answer that they are waiting for.`}
              </ConfirmButton>
            </div>
          }
        >
          {owner && people.length > 0 && <p>Belongs to {owner.name}</p>}
          <p>
            {project ?? person?.name} · made <LocalTime at={createdAt} />
          </p>
          <p>
            {lastUsedAt ? (
              <>
                Last used <LocalTime at={lastUsedAt} />
              </>
            ) : (
              "Never used"
            )}
          </p>
        </ItemRow>
      ))}
    </CardList>
  );
}
