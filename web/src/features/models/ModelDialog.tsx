import { useState } from "react";
import { type Enum, graphql, mutate } from "~/lib/graphql";
import { Dialog } from "~/ui/Dialog";
import { Field, SelectField } from "~/ui/Field";
import { Fields, Form } from "~/ui/Form";
import { t } from "./messages";
import type { Model } from "./model";

const Add = graphql(`
  mutation AddModel($input: ModelAddInput!) { modelAdd(input: $input) { userErrors { field message } } }
`);

const Update = graphql(`
  mutation UpdateModel($input: ModelUpdateInput!) { modelUpdate(input: $input) { userErrors { field message } } }
`);

const PRICE = { type: "number", min: 0, step: "any", required: false };

/** Adds a model, or changes the one that it is given. */
export function ModelDialog({ model, onClose }: { model?: Model; onClose: () => void }) {
  const [provider, setProvider] = useState(model?.provider ?? "ANTHROPIC");
  const isLocal = provider === "OPENAI_COMPATIBLE";

  async function save(value: (name: string) => string) {
    const number = (name: string) => (value(name) === "" ? null : Number(value(name)));
    const input = {
      name: value("name"),
      baseUrl: value("baseUrl"),
      apiKey: value("apiKey") || null,
      inputUsdPerMillion: number("inputUsdPerMillion"),
      outputUsdPerMillion: number("outputUsdPerMillion"),
      parallelCalls: number("parallelCalls"),
    };
    await (model
      ? mutate(Update, { input: { ...input, modelId: model.id, clearPrices: true } })
      : mutate(Add, { input: { ...input, provider } }));
    onClose();
  }

  return (
    <Dialog title={model ? t.editModel(model.name) : t.add} onClose={onClose}>
      <Form submit={model ? t.save : t.addSubmit} onCancel={onClose} onSubmit={save}>
        {!model && (
          <SelectField
            label={t.provider}
            name="provider"
            options={t.providers}
            value={provider}
            onChange={(chosen) => setProvider(chosen as Enum<"ModelProvider">)}
            data-autofocus
          />
        )}
        <Field label={t.name} name="name" hint={t.nameHint} defaultValue={model?.name} spellCheck={false} />
        <Field
          label={t.key}
          name="apiKey"
          type="password"
          autoComplete="new-password"
          required={false}
          hint={model?.hasKey ? t.keptKey : isLocal ? t.optionalKey : undefined}
        />
        <Field
          label={t.baseUrl}
          name="baseUrl"
          required={isLocal}
          hint={isLocal ? t.localUrlHint : t.gatewayHint}
          defaultValue={model?.baseUrl ?? ""}
          spellCheck={false}
        />
        <Fields>
          <Field
            label={t.inputPrice}
            name="inputUsdPerMillion"
            defaultValue={model?.inputUsdPerMillion ?? ""}
            {...PRICE}
          />
          <Field
            label={t.outputPrice}
            name="outputUsdPerMillion"
            defaultValue={model?.outputUsdPerMillion ?? ""}
            {...PRICE}
          />
          <p className="faint">{t.pricesHint}</p>
        </Fields>
        <Field
          label={t.parallelCalls}
          name="parallelCalls"
          type="number"
          min={1}
          max={32}
          defaultValue={model?.parallelCalls ?? 8}
        />
      </Form>
    </Dialog>
  );
}
