import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, mutate } from "~/lib/graphql";
import { formatBytes } from "~/lib/i18n";
import { useLiveQuery } from "~/lib/live";
import { Bar } from "~/ui/charts/Bar";
import { Field, SelectField } from "~/ui/Field";
import { Fields, Form } from "~/ui/Form";
import { Loaded } from "~/ui/Loaded";
import { Card, Section } from "~/ui/Page";
import { toast } from "~/ui/toast";
import { t } from "./messages";

const GB = 2 ** 30;

const StorageQuery = graphql(`
  query Storage($slug: String!) {
    workspace(slug: $slug) {
      storage { usedBytes quotaBytes archiveBytes retentionDays deletesOldFiles stepRetentionDays }
    }
  }
`);

const SetStorage = graphql(`
  mutation SetStorage($input: StorageSetInput!) { storageSet(input: $input) { userErrors { field message } } }
`);

export function Storage() {
  const { id, slug, viewerRole } = useWorkspace();

  async function save(value: (name: string) => string) {
    const input = {
      workspaceId: id,
      quotaBytes: Math.round(Number(value("quotaBytes")) * GB),
      retentionDays: Number(value("retentionDays")),
      deletesOldFiles: value("fate") === "delete",
      stepRetentionDays: Number(value("stepRetentionDays")),
    };
    await mutate(SetStorage, { input });
    toast(t.saved);
  }

  return (
    <Section title={t.storage.title} hint={t.storage.hint}>
      <Loaded live={useLiveQuery(StorageQuery, { slug }, ["REPORTS"])}>
        {({ workspace }) => {
          if (!workspace) return null;
          const { usedBytes, quotaBytes, archiveBytes, ...kept } = workspace.storage;
          const use = t.storage.use(formatBytes(usedBytes), formatBytes(quotaBytes));
          const tone = usedBytes > quotaBytes * 0.9 ? "bad" : "info";
          return (
            <Card padded>
              <p>
                {use} <span className="faint">{t.storage.archive(formatBytes(archiveBytes))}</span>
              </p>
              <Bar segments={[{ value: usedBytes, tone }]} total={quotaBytes} label={use} />
              {viewerRole === "ADMIN" && (
                <Form variant="plain" submit={t.storage.save} onSubmit={save}>
                  <Fields>
                    <Field
                      label={t.storage.quota}
                      name="quotaBytes"
                      type="number"
                      min={0}
                      step="any"
                      defaultValue={quotaBytes / GB}
                    />
                    <Field
                      label={t.storage.days}
                      name="retentionDays"
                      type="number"
                      min={1}
                      defaultValue={kept.retentionDays}
                    />
                    <SelectField
                      label={t.storage.fate}
                      name="fate"
                      options={t.storage.fates}
                      defaultValue={kept.deletesOldFiles ? "delete" : "archive"}
                    />
                    <Field
                      label={t.storage.stepDays}
                      name="stepRetentionDays"
                      type="number"
                      min={1}
                      required={false}
                      placeholder={t.storage.forever}
                      defaultValue={kept.stepRetentionDays ?? ""}
                    />
                  </Fields>
                </Form>
              )}
            </Card>
          );
        }}
      </Loaded>
    </Section>
  );
}
