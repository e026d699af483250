import type { ReactNode } from "react";
import { Link } from "wouter";
import { TOOL_NAMES } from "~/features/studio/kinds";
import { known } from "~/features/studio/marks";
import { t } from "~/features/studio/messages";
import { useWorkspace } from "~/features/workspaces/workspace";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { Badge } from "~/ui/Badge";
import { Meta } from "~/ui/Meta";
import { PlainText } from "~/ui/PlainText";
import { Time } from "~/ui/Time";
import styles from "./Item.module.css";
import type { Item } from "./item";

const LISTED_TRAITS = Object.keys(t.traits) as (keyof typeof t.traits)[];

function sortsOf({ traits, personal }: Item) {
  return [
    traits.command ? t.command : known(traits.skillType, (type) => t.skillTypes[type]),
    known(traits.gate, (gate) => (gate ? t.gate : t.instruction)),
    traits.builtin && t.builtIn,
    known(traits.canBlock, (can) => (can ? t.canBlock : t.cannotBlock)),
    traits.enabled === false && t.off,
    known(traits.cases, t.caseCount),
    personal && t.personal,
  ].filter((sort) => typeof sort === "string");
}

export function About({ item }: { item: Item }) {
  const { slug } = useWorkspace();
  const { agent, referencedBy, unreferenced } = item.facts;
  const listed = (value: string | string[] | null) => printable([value ?? []].flat().join(", "));
  const entries: [string, ReactNode][] = [
    ...LISTED_TRAITS.map((trait): [string, string] => [t.traits[trait], listed(item.traits[trait])]),
    [t.plugin, listed(item.plugin)],
    [t.aliases, listed(item.aliases)],
    [t.secrets, listed(item.secrets)],
    [
      t.runsFrom,
      agent && (
        <Link key="agent" href={paths.agent(slug, agent.handle)}>
          {agent.name}
        </Link>
      ),
    ],
    [
      t.referencedBy,
      referencedBy.length > 0
        ? referencedBy.map(({ id, name }) => (
            <Link key={id} href={paths.item(slug, id)}>
              {printable(name)}
            </Link>
          ))
        : unreferenced && t.unreferencedHint,
    ],
  ];
  const given = entries.filter(([, value]) => value);

  return (
    <div className={styles.about}>
      {item.description && <PlainText text={item.description} lines={4} />}
      <Meta>
        <span>{TOOL_NAMES[item.tool]}</span>
        <span>
          {t.changed} <Time at={item.changedAt} />
        </span>
        {sortsOf(item).map((sort) => (
          <Badge key={sort}>{sort}</Badge>
        ))}
      </Meta>
      {given.length > 0 && (
        <dl className={styles.traits}>
          {given.map(([label, value]) => (
            <div key={label}>
              <dt className="faint">{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
    </div>
  );
}
