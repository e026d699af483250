import { Play, Square } from "lucide-react";
import { type KeyboardEvent, useEffect, useState } from "react";
import { remembered } from "~/lib/storage";
import { Button } from "~/ui/Button";
import { Page } from "~/ui/Page";
import styles from "./Explorer.module.css";
import { execute } from "./execute";
import { t } from "./messages";
import { SchemaDocs } from "./SchemaDocs";

const EXAMPLE = `{
  viewer {
    handle
  }
  inbox {
    issueCount
    issues {
      severity
      summary
    }
  }
}
`;

const draft = remembered("explorer", "sessionStorage");

export default function ExplorerPage() {
  const [query, setQuery] = useState(() => draft.get() ?? EXAMPLE);
  const [variables, setVariables] = useState("");
  const [result, setResult] = useState("");
  const [running, setRunning] = useState<AbortController>();
  useEffect(() => draft.set(query), [query]);
  useEffect(() => () => running?.abort(), [running]);

  async function run() {
    const controller = new AbortController();
    const show = (reply: unknown) => setResult(JSON.stringify(reply, null, 2));
    setRunning(controller);
    try {
      await execute({ query, variables: JSON.parse(variables.trim() || "{}") }, controller.signal, show);
    } catch (error) {
      if (error instanceof Error) setResult(error.toString());
      else show({ errors: error });
    }
    setRunning((current) => (current === controller ? undefined : current));
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void run();
  }

  const editor = { spellCheck: false, autoCapitalize: "off", onKeyDown };
  const action = running ? (
    <Button icon={Square} onClick={() => setRunning(undefined)}>
      {t.stop}
    </Button>
  ) : (
    <Button variant="primary" icon={Play} onClick={() => void run()}>
      {t.run}
    </Button>
  );

  return (
    <Page title={t.title} actions={action}>
      <div className={styles.explorer}>
        <div className={styles.editors}>
          <label className={styles.pane}>
            <span>{t.operation}</span>
            <textarea value={query} onChange={(event) => setQuery(event.target.value)} {...editor} />
          </label>
          <label className={styles.pane}>
            <span>{t.variables}</span>
            <textarea
              value={variables}
              placeholder="{}"
              onChange={(event) => setVariables(event.target.value)}
              {...editor}
            />
          </label>
        </div>
        <label className={styles.pane}>
          <span>{t.result}</span>
          <textarea value={result} placeholder={t.resultHint} readOnly />
        </label>
        <SchemaDocs />
      </div>
    </Page>
  );
}
