import { CircleX, Gavel, TriangleAlert, X } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, mutate, type ResultOf } from "~/lib/graphql";
import { formatCost } from "~/lib/i18n";
import { useLiveQuery, useSubscription } from "~/lib/live";
import { paths } from "~/lib/paths";
import { remembered } from "~/lib/storage";
import { printable } from "~/lib/text/printable";
import { Button } from "~/ui/Button";
import { Notice } from "~/ui/Notice";
import styles from "./Judge.module.css";
import { t } from "./messages";

const ERRORS_NAMED = 5;

const CheckFields = graphql(`
  fragment Check on HealthCheck {
    id status message scheduled total judged failed costUsd inHand { name } errors { message item { id name } }
  }
`);
type Check = ResultOf<typeof CheckFields>;

const Latest = graphql(
  `query LatestCheck($slug: String!) { workspace(slug: $slug) { latestHealthCheck { ...Check } } }`,
  [CheckFields],
);
const Progress = graphql(
  `subscription Progress($id: ID!) { healthProgress(workspaceId: $id) { ...Check } }`,
  [CheckFields],
);
const Stop = graphql(`
  mutation StopCheck($id: ID!) { healthCheckStop(id: $id) { userErrors { field message } } }
`);

/** A check's progress while it runs, and afterwards whatever went wrong. */
export function CheckBanner() {
  const { id, slug } = useWorkspace();
  const live = useLiveQuery(Latest, { slug }, []);
  useSubscription(Progress, { id }, ({ healthProgress }) =>
    live.update(async () => ({ workspace: { latestHealthCheck: healthProgress } })),
  );
  const check = live.data?.workspace?.latestHealthCheck;
  if (!check) return null;
  return check.status === "RUNNING" ? <Running check={check} /> : <Ended check={check} />;
}

function Running({ check: { id, total, judged, failed, costUsd, inHand } }: { check: Check }) {
  const stop = useWorkspace().viewerRole && <Button onClick={() => mutate(Stop, { id })}>{t.stop}</Button>;
  return (
    <Notice banner tone="info" icon={Gavel} actions={stop}>
      <div className={styles.progress}>
        <span role="status">{t.progress(judged + failed, total)}</span>
        {costUsd !== null && <span>{t.soFar(formatCost(costUsd))}</span>}
        <span className="faint truncate">{printable(inHand.map(({ name }) => name).join(", "))}</span>
      </div>
    </Notice>
  );
}

function Ended({ check: { id, status, message, scheduled, failed, errors } }: { check: Check }) {
  const workspace = useWorkspace();
  const memory = remembered(`check.${workspace.id}`);
  const [dismissed, setDismissed] = useState(memory.get);
  if (dismissed === id || !(message || failed)) return null;

  function dismiss() {
    memory.set(id);
    setDismissed(id);
  }

  const isFailure = status === "FAILED";
  return (
    <Notice
      banner
      tone={isFailure ? "bad" : "warn"}
      icon={isFailure ? CircleX : TriangleAlert}
      actions={<Button variant="quiet" icon={X} label={t.dismiss} onClick={dismiss} />}
    >
      {message ? (
        `${t.endedEarly(scheduled, isFailure)} ${message}`
      ) : (
        <>
          {t.withErrors(failed)}
          {errors.slice(0, ERRORS_NAMED).map(({ item, message }, place) => (
            <span key={item.id}>
              {place ? ", " : " "}
              <Link href={paths.item(workspace.slug, item.id)} className={styles.link} title={message}>
                {printable(item.name)}
              </Link>
            </span>
          ))}
          {failed > ERRORS_NAMED && ", …"}
        </>
      )}
    </Notice>
  );
}
