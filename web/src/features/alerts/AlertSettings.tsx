import { Bell, BellOff, Plus } from "lucide-react";
import { useState } from "react";
import { SettingsPage } from "~/features/settings/SettingsPage";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { Button } from "~/ui/Button";
import { Loaded } from "~/ui/Loaded";
import { EmptyCard, Section } from "~/ui/Page";
import { DestinationCard } from "./DestinationCard";
import { DestinationDialog } from "./DestinationDialog";
import { DestinationFields } from "./destination";
import { t } from "./messages";
import { canNotify, notifying, setNotifying } from "./notifications";

const List = graphql(
  `
  query AlertDestinations($slug: String!) {
    workspace(slug: $slug) { alertDestinations { ...Destination } }
  }
`,
  [DestinationFields],
);

export default function AlertSettings() {
  const isAdmin = useWorkspace().viewerRole === "ADMIN";
  return (
    <SettingsPage>
      {isAdmin ? <Destinations /> : <Section title={t.destinations} hint={t.adminsOnly} />}
      <Browser />
    </SettingsPage>
  );
}

function Destinations() {
  const live = useLiveQuery(List, { slug: useWorkspace().slug }, ["ALERTS", "ISSUES"]);
  const [adding, setAdding] = useState(false);
  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      {t.add}
    </Button>
  );
  return (
    <Section title={t.destinations} hint={t.destinationsHint} actions={add}>
      <Loaded live={live}>
        {({ workspace }) =>
          workspace?.alertDestinations.length ? (
            workspace.alertDestinations.map((destination) => (
              <DestinationCard key={destination.id} destination={destination} />
            ))
          ) : (
            <EmptyCard>{t.none}</EmptyCard>
          )
        }
      </Loaded>
      {adding && <DestinationDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}

function Browser() {
  const isOn = notifying.useValue();

  async function toggle() {
    if ((await setNotifying(!isOn)) === isOn) throw new Error(t.blocked);
  }

  const button = canNotify && (
    <Button icon={isOn ? BellOff : Bell} onClick={toggle}>
      {isOn ? t.turnOff : t.turnOn}
    </Button>
  );
  return <Section title={t.browser} hint={canNotify ? t.browserHint : t.unsupported} actions={button} />;
}
