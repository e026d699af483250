import { Plus } from "lucide-react";
import { useState } from "react";
import { useSession } from "~/features/access/session";
import { graphql } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { Button } from "~/ui/Button";
import { Loaded } from "~/ui/Loaded";
import { EmptyCard, Section } from "~/ui/Page";
import { ModelCard } from "./ModelCard";
import { ModelDialog } from "./ModelDialog";
import { t } from "./messages";
import { ModelFields } from "./model";
import { Spending, SpendingFields } from "./Spending";

const Models = graphql(`query Models { models { ...Model } modelSpending { ...Spending } }`, [
  ModelFields,
  SpendingFields,
]);

export function ModelKeys() {
  const isAdmin = useSession().organisation.viewerRole === "ADMIN";
  const live = useLiveQuery(Models, {}, ["MODELS"]);
  const [adding, setAdding] = useState(false);
  const add = isAdmin && (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      {t.add}
    </Button>
  );
  return (
    <>
      <Section title={t.title} hint={t.hint} actions={add}>
        <Loaded live={live}>
          {({ models }) =>
            models.length ? (
              models.map((model) => <ModelCard key={model.id} model={model} isAdmin={isAdmin} />)
            ) : (
              <EmptyCard>
                {t.empty} {isAdmin ? t.emptyHint : t.askAnAdmin}
              </EmptyCard>
            )
          }
        </Loaded>
      </Section>
      <Spending of={live.data?.modelSpending ?? []} />
      {adding && <ModelDialog onClose={() => setAdding(false)} />}
    </>
  );
}
