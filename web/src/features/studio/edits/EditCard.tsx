import {
  Check,
  CircleCheck,
  Download,
  Info,
  Loader,
  RotateCcw,
  ShieldAlert,
  TriangleAlert,
} from "lucide-react";
import { SEVERITIES } from "~/features/studio/kinds";
import { Quoted } from "~/features/studio/marks";
import { t as studio } from "~/features/studio/messages";
import { useWorkspace } from "~/features/workspaces/workspace";
import { commands } from "~/lib/commands";
import { useLiveQuery } from "~/lib/live";
import { printable } from "~/lib/text/printable";
import { Badge, type Tone } from "~/ui/Badge";
import { Button } from "~/ui/Button";
import { Meta } from "~/ui/Meta";
import { t as ui } from "~/ui/messages";
import { Snippet } from "~/ui/Snippet";
import { Time } from "~/ui/Time";
import styles from "./Edits.module.css";
import { approve, downloadPatch, type Edit, PatchQuery, patchName, reject, undo } from "./edit";
import { Diff, Folded } from "./LazyDiff";
import { t } from "./messages";

const TONES: Record<Edit["status"], Tone> = {
  PROPOSED: "info",
  APPROVED: "warn",
  APPLIED: "good",
  CONFLICT: "bad",
  REJECTED: "neutral",
  UNDOING: "warn",
  UNDONE: "neutral",
};

export function EditCard({ edit }: { edit: Edit }) {
  const { status, reason, privilege } = edit;
  const { applier } = edit.item.folder;
  const isWaiting = status === "APPROVED" || status === "UNDOING";
  const isOver = status === "REJECTED" || status === "UNDONE";
  const title = printable(edit.summary ?? t.editTo(edit.path));
  return (
    <article className={styles.edit} aria-label={title}>
      <header>
        <div>
          <strong>{title}</strong>
          <Badge tone={TONES[status]}>{t.statuses[status]}</Badge>
        </div>
        <Meta>
          {edit.summary && <code>{printable(edit.path)}</code>}
          <span>{edit.byCoach ? t.byCoach(edit.proposedBy?.name) : edit.proposedBy?.name}</span>
          <Time at={edit.createdAt} />
        </Meta>
      </header>
      {isOver ? (
        <Folded summary={t.showDiff}>
          <Diff diff={edit.diff} />
        </Folded>
      ) : (
        <>
          <Diff diff={edit.diff} />
          <footer>
            <div role="status">
              {status === "PROPOSED" && <Findings findings={edit.findings} />}
              {status === "PROPOSED" && privilege && !applier?.privileged && (
                <Remark tone="warn" icon={ShieldAlert} text={t.privileged(privilege)} />
              )}
              {status === "CONFLICT" && (
                <Remark tone="bad" icon={TriangleAlert} text={t.notWritten(reason ?? "")} />
              )}
              {isWaiting && reason && <Remark tone="warn" icon={ShieldAlert} text={t.heldBack(reason)} />}
              {isWaiting && !reason && applier && <Remark tone="neutral" icon={Loader} text={t.waiting} />}
            </div>
            {isWaiting && !applier && <ByHand edit={edit} />}
            <Actions edit={edit} />
          </footer>
        </>
      )}
    </article>
  );
}

function Remark({ tone, icon: Icon, text }: { tone: Tone; icon: typeof Info; text: string }) {
  return (
    <p className={styles.remark} data-tone={tone}>
      <Icon />
      <span>
        <Quoted text={text} />
      </span>
    </p>
  );
}

function Findings({ findings }: Pick<Edit, "findings">) {
  if (!findings) return <Remark tone="neutral" icon={Info} text={t.unchecked} />;
  if (!findings.length) return <Remark tone="good" icon={CircleCheck} text={t.noFindings} />;
  return findings.map(({ severity, message, line }, index) => (
    <Remark
      key={index}
      {...SEVERITIES[severity]}
      text={`${studio.severities[severity]}, ${studio.line(line).toLowerCase()}${ui.colon}${message}`}
    />
  ));
}

function ByHand({ edit: { id, status, privilege } }: { edit: Edit }) {
  const patch = useLiveQuery(PatchQuery, { id }, []).data?.edit?.patch;
  const options = { reverse: status === "UNDOING", zeroContext: patch?.lacksContext };
  return (
    <div className={styles.byHand}>
      <p>{t.noApplier}</p>
      <Snippet text={commands.apply(useWorkspace().slug, Boolean(privilege))} />
      <p>{t.orPatch}</p>
      <Snippet name={t.patchCommand} text={commands.gitApply(patchName(id), options)} />
    </div>
  );
}

function Actions({ edit: { id, status, appliedAt } }: { edit: Edit }) {
  const isOperator = Boolean(useWorkspace().viewerRole);
  const isUndecided = status === "PROPOSED" || status === "CONFLICT";
  return (
    <div className={styles.actions}>
      {!isOperator && status === "PROPOSED" && <span className="faint">{t.needsOperator}</span>}
      {isOperator && !appliedAt && (
        <>
          {status === "PROPOSED" && (
            <Button variant="primary" icon={Check} onClick={() => approve(id)}>
              {t.approve}
            </Button>
          )}
          {status === "CONFLICT" && <Button onClick={() => approve(id)}>{t.tryAgain}</Button>}
          <Button variant={isUndecided ? "plain" : "quiet"} onClick={() => reject(id)}>
            {t.reject}
          </Button>
        </>
      )}
      {isOperator && appliedAt && status !== "UNDOING" && (
        <Button icon={RotateCcw} onClick={() => undo(id)}>
          {t.undo}
        </Button>
      )}
      <Button variant="quiet" icon={Download} onClick={() => downloadPatch(id)}>
        {t.download}
      </Button>
    </div>
  );
}
