import { useState } from "react";
import { SEVERITIES } from "~/features/studio/kinds";
import { Quoted } from "~/features/studio/marks";
import { t } from "~/features/studio/messages";
import { graphql } from "~/lib/graphql";
import { formatDateTime } from "~/lib/i18n";
import { useLiveQuery } from "~/lib/live";
import { printable } from "~/lib/text/printable";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { StatusIcon } from "~/ui/Badge";
import { Button } from "~/ui/Button";
import { Loaded } from "~/ui/Loaded";
import { t as ui } from "~/ui/messages";
import { Card, Section } from "~/ui/Page";
import { UrlFilter } from "~/ui/UrlFilter";
import styles from "./Item.module.css";
import type { Item } from "./item";

const LINES_AT_ONCE = 500;

const File = graphql(`
  query ItemFile($id: ID!, $version: String) {
    healthItem(id: $id) {
      content(version: $version)
      versions(first: 100) { nodes { version createdAt } }
    }
  }
`);

export function Findings({ item: { findings } }: { item: Item }) {
  if (findings.length === 0) return null;
  return (
    <Section title={t.findings}>
      <Card>
        <ul className={styles.findings} aria-label={t.findings}>
          {findings.map(({ severity, message, line }) => (
            <li key={`${line} ${severity} ${message}`}>
              <StatusIcon {...SEVERITIES[severity]} label={t.severities[severity]} />
              <span>
                <Quoted text={message} />
              </span>
              <span className="faint">{t.line(line)}</span>
            </li>
          ))}
        </ul>
      </Card>
    </Section>
  );
}

export function ItemFile({ item }: { item: Item }) {
  const version = useUrlFilters().text("version");
  const live = useLiveQuery(File, { id: item.id, version }, ["ITEMS"]);
  const earlier = (live.data?.healthItem?.versions.nodes ?? []).filter(
    (each) => each.version !== item.version,
  );
  const options = Object.fromEntries(earlier.map((each) => [each.version, formatDateTime(each.createdAt)]));
  // A finding's line is the whole file's, as it is now.
  const findings = version || item.part ? [] : item.findings;
  return (
    <Section
      title={t.file}
      hint={printable(`${item.folder.name}/${item.path}${item.part ? `:${item.line}` : ""}`)}
      actions={
        earlier.length > 0 && (
          <UrlFilter name="version" label={t.version} any={t.currentVersion} options={options} />
        )
      }
    >
      <Card>
        <Loaded live={live}>
          {({ healthItem }) => <Source text={healthItem?.content ?? ""} findings={findings} />}
        </Loaded>
      </Card>
    </Section>
  );
}

function Source({ text, findings }: { text: string; findings: Item["findings"] }) {
  const [shown, setShown] = useState(LINES_AT_ONCE);
  const lines = text.replace(/\n$/, "").split("\n");
  const toneAt = (line: number) => {
    const severity = (["PROBLEM", "WARNING"] as const).find((severity) =>
      findings.some((finding) => finding.line === line && finding.severity === severity),
    );
    return severity && SEVERITIES[severity].tone;
  };
  return (
    <div className={styles.source}>
      <pre>
        {lines.slice(0, shown).map((line, index) => (
          <code key={index} data-tone={toneAt(index + 1)}>
            {`${printable(line)}\n`}
          </code>
        ))}
      </pre>
      {lines.length > shown && (
        <Button variant="quiet" onClick={() => setShown(shown + LINES_AT_ONCE)}>
          {ui.showLines(Math.min(LINES_AT_ONCE, lines.length - shown))}
        </Button>
      )}
    </div>
  );
}
