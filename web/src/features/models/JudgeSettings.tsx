import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, mutate, type ResultOf } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { Field, SelectField } from "~/ui/Field";
import { Fields, Form } from "~/ui/Form";
import { Loaded } from "~/ui/Loaded";
import { Card, Section } from "~/ui/Page";
import { Time } from "~/ui/Time";
import { TimeZoneField } from "~/ui/TimeZoneField";
import { toast } from "~/ui/toast";
import { t } from "./messages";
import { Spending, SpendingFields } from "./Spending";

export const ScheduleFields = graphql(`fragment Schedule on JudgeSettings { schedule nextCheckAt }`);

const Settings = graphql(
  `
  query JudgeSettings($slug: String!) {
    models { id name isDefault }
    workspace(slug: $slug) {
      judgeSettings { ...Schedule modelId timezone maxCostUsd }
      modelSpending { ...Spending }
    }
  }
`,
  [ScheduleFields, SpendingFields],
);

const Update = graphql(`
  mutation UpdateJudge($input: JudgeSettingsUpdateInput!) {
    judgeSettingsUpdate(input: $input) { userErrors { field message } }
  }
`);

function useSettings() {
  return useLiveQuery(Settings, { slug: useWorkspace().slug }, ["CHECKS", "MODELS"]);
}

export function JudgeSection() {
  const { data } = useSettings();
  return (
    <>
      <Section title={t.judge} hint={t.judgeHint}>
        <Card padded>
          <JudgeForm />
        </Card>
      </Section>
      <Spending of={data?.workspace?.modelSpending ?? []} />
    </>
  );
}

export function JudgeForm({ onClose }: { onClose?: () => void }) {
  const { id: workspaceId } = useWorkspace();
  const live = useSettings();

  async function save(value: (name: string) => string) {
    const [modelId, schedule, timezone] = ["modelId", "schedule", "timezone"].map(value);
    await mutate(Update, {
      input: { workspaceId, modelId, schedule, timezone, maxCostUsd: Number(value("maxCostUsd")) },
    });
    toast(t.saved);
    onClose?.();
  }

  return (
    <Loaded live={live}>
      {({ models, workspace }) => {
        if (!workspace) return null;
        const settings = workspace.judgeSettings;
        const options = {
          "": t.defaultModel(models.find((model) => model.isDefault)?.name),
          ...Object.fromEntries(models.map(({ id, name }) => [id, name])),
        };
        return (
          <Form submit={t.save} variant={onClose ? "primary" : "plain"} onCancel={onClose} onSubmit={save}>
            <Fields key={JSON.stringify(settings)}>
              <SelectField
                label={t.name}
                name="modelId"
                options={options}
                defaultValue={settings.modelId ?? ""}
              />
              <Field
                label={t.schedule}
                name="schedule"
                hint={t.scheduleHint}
                defaultValue={settings.schedule ?? "off"}
              />
              <TimeZoneField label={t.timezone} defaultValue={settings.timezone} />
              <Field
                label={t.cap}
                name="maxCostUsd"
                type="number"
                min={0}
                step="any"
                defaultValue={settings.maxCostUsd}
              />
            </Fields>
            <p className="faint">
              <NextCheck of={settings} />
            </p>
          </Form>
        );
      }}
    </Loaded>
  );
}

export function NextCheck({ of: { schedule, nextCheckAt } }: { of: ResultOf<typeof ScheduleFields> }) {
  const { isDemo } = useWorkspace();
  if (!nextCheckAt)
    return <span>{isDemo ? t.scheduleNever : schedule ? t.scheduleWaits : t.scheduleOff}</span>;
  return (
    <span>
      {t.nextCheck} <Time at={nextCheckAt} />
    </span>
  );
}
