import { type GraphQLNamedType, type GraphQLType, getNamedType, isEnumType } from "graphql";
import { Link } from "wouter";
import { t } from "./messages";

/** A field, an argument or an enum's value. */
type Described = {
  name: string;
  description?: string | null;
  deprecationReason?: string | null;
  type?: GraphQLType;
  args?: readonly Described[];
};

export function membersOf(type: GraphQLNamedType): readonly Described[] {
  if (isEnumType(type)) return type.getValues();
  return "getFields" in type ? Object.values(type.getFields()) : [];
}

export function TypeLink({ type }: { type: GraphQLType }) {
  return <Link href={`?type=${getNamedType(type).name}`}>{String(type)}</Link>;
}

export function Member({ member, owner }: { member: Described; owner?: GraphQLNamedType }) {
  const { name, type, description, deprecationReason, args = [] } = member;
  return (
    <li>
      <code>
        {owner && (
          <>
            <TypeLink type={owner} />.
          </>
        )}
        <strong>{name}</strong>
        {type && (
          <>
            : <TypeLink type={type} />
          </>
        )}
      </code>
      {description && <p>{description}</p>}
      {deprecationReason && <p>{t.deprecated(deprecationReason)}</p>}
      {args.length > 0 && (
        <ul>
          {args.map((argument) => (
            <Member key={argument.name} member={argument} />
          ))}
        </ul>
      )}
    </li>
  );
}
