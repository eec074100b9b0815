import { ItemRow } from "@/components/people/item-row";
import { CardList } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { LocalTime } from "@/components/ui/local-time";
import type { TokenSummary } from "@/lib/protocol/access";

export function TokenList({ tokens }: { tokens: TokenSummary[] }) {
  if (tokens.length === 0) return null;
  return (
    <CardList>
      {tokens.map(({ id, name, project, person, createdAt, lastUsedAt }) => (
        <ItemRow
          key={id}
          name={name}
          action={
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
          }
        >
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
