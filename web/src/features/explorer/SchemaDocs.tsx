import { buildClientSchema, type GraphQLSchema, getIntrospectionQuery } from "graphql";
import { useLive } from "~/lib/live";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Input } from "~/ui/Field";
import { Loaded } from "~/ui/Loaded";
import { Tabs } from "~/ui/Tabs";
import styles from "./Explorer.module.css";
import { post } from "./execute";
import { t } from "./messages";
import { Member, membersOf, TypeLink } from "./TypeDocs";

const ROOTS = ["Query", "Mutation", "Subscription"];

async function readSchema() {
  const { data, errors } = await post({ query: getIntrospectionQuery() });
  if (errors) throw new Error(errors[0].message);
  return buildClientSchema(data);
}

export function SchemaDocs() {
  const live = useLive<GraphQLSchema>("schema", [], async (known) => known ?? readSchema());
  const filters = useUrlFilters();
  const name = filters.text("type") ?? "Query";
  const search = filters.text("search") ?? "";

  return (
    <section className={styles.docs} aria-label={t.schema}>
      <Input
        type="search"
        aria-label={t.search}
        placeholder={t.search}
        value={search}
        onChange={(event) => filters.set("search", event.target.value)}
      />
      <Tabs
        label={t.schema}
        tabs={ROOTS.map((root) => ({
          href: `?type=${root}`,
          label: root,
          current: !search && root === name,
        }))}
      />
      <Loaded live={live}>
        {(schema) =>
          search ? <Matches schema={schema} search={search} /> : <Type schema={schema} name={name} />
        }
      </Loaded>
    </section>
  );
}

function Type({ schema, name }: { schema: GraphQLSchema; name: string }) {
  const type = schema.getType(name);
  if (!type) return <p>{t.noMatch}</p>;
  return (
    <div key={name}>
      <h2>{name}</h2>
      <p>{type.description}</p>
      <ul>
        {membersOf(type).map((member) => (
          <Member key={member.name} member={member} />
        ))}
      </ul>
    </div>
  );
}

function Matches({ schema, search }: { schema: GraphQLSchema; search: string }) {
  const matches = ({ name }: { name: string }) => name.toLowerCase().includes(search.trim().toLowerCase());
  const types = Object.values(schema.getTypeMap()).filter(({ name }) => !name.startsWith("__"));
  const found = [
    ...types.filter(matches).map((type) => (
      <li key={type.name}>
        <code>
          <TypeLink type={type} />
        </code>
        <p>{type.description}</p>
      </li>
    )),
    ...types.flatMap((type) =>
      membersOf(type)
        .filter(matches)
        .map((member) => <Member key={`${type.name}.${member.name}`} owner={type} member={member} />),
    ),
  ];
  return found.length ? <ul>{found}</ul> : <p>{t.noMatch}</p>;
}
