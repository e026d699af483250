import { KeyRound } from "lucide-react";
import { graphql, mutate, type ResultOf } from "~/lib/graphql";
import { Badge } from "~/ui/Badge";
import { ConfirmButton } from "~/ui/ConfirmButton";
import { Card, EmptyCard } from "~/ui/Page";
import { Row } from "~/ui/Row";
import { Time } from "~/ui/Time";
import { t } from "./messages";

export const TokenFields = graphql(`
  fragment Token on Token { id kind name lastCharacters lastUsedAt }
`);

const Revoke = graphql(`
  mutation RevokeToken($id: ID!) {
    tokenRevoke(id: $id) { userErrors { field message } }
  }
`);

export function TokenList({
  tokens,
  showKind,
}: {
  tokens: ResultOf<typeof TokenFields>[];
  showKind?: boolean;
}) {
  if (tokens.length === 0) return <EmptyCard>{t.none}</EmptyCard>;
  return (
    <Card>
      <ul>
        {tokens.map(({ id, kind, name, lastCharacters, lastUsedAt }) => (
          <Row
            key={id}
            lead={<KeyRound className="faint" />}
            title={name}
            badges={showKind && <Badge>{t.kinds[kind]}</Badge>}
            detail={<code>…{lastCharacters}</code>}
          >
            <span>
              {lastUsedAt ? (
                <>
                  {t.lastUsed} <Time at={lastUsedAt} />
                </>
              ) : (
                t.neverUsed
              )}
            </span>
            <ConfirmButton
              action={t.revoke}
              question={t.revokeQuestion(name)}
              consequence={t.revokeConsequence}
              onConfirm={() => mutate(Revoke, { id })}
            />
          </Row>
        ))}
      </ul>
    </Card>
  );
}
