"""How deep, wide and costly a query may be. Fragments are measured once, so measuring is linear."""

from dataclasses import dataclass

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLError,
    GraphQLField,
    GraphQLNamedType,
    GraphQLSchema,
    InlineFragmentNode,
    IntValueNode,
    OperationDefinitionNode,
    SelectionSetNode,
    get_named_type,
    get_nullable_type,
    is_list_type,
)

from nightdesk.domain.paging import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE

MAX_CHARACTERS = 2**20
MAX_TOKENS = 5000
MAX_DEPTH = 12
MAX_ALIASES = 50
MAX_COST = 100_000
# The longest that any input takes. GraphQL converts every entry before an input's own limit is looked at.
MAX_LIST = 40_000
# What a list with no `first` is taken to hold.
_USUAL_LIST_LENGTH = 10


@dataclass(frozen=True)
class Size:
    depth: int = 0
    aliases: int = 0
    # Values in the answer: each field counts once for each row of the pages around it.
    cost: int = 0
    # The lists that have no pages. Each may hold thousands, so one within itself would cost a power of that.
    whole_lists: frozenset[tuple[str, str]] = frozenset()

    def beside(self, other: "Size") -> "Size":
        return Size(
            max(self.depth, other.depth),
            self.aliases + other.aliases,
            self.cost + other.cost,
            self.whole_lists | other.whole_lists,
        )


def check_size(schema: GraphQLSchema, document: DocumentNode) -> list[GraphQLError]:
    """`document` has passed validation."""
    measure = _Measure(schema, document)
    return [
        GraphQLError(
            f"the query's {name} is {found}, and may be at most {limit}", extensions={"code": "LIMIT_REACHED"}
        )
        for operation in document.definitions
        if isinstance(operation, OperationDefinitionNode)
        for size in [measure.selections(operation.selection_set, schema.get_root_type(operation.operation))]
        for name, found, limit in [
            ("depth", size.depth, MAX_DEPTH),
            ("count of aliases", size.aliases, MAX_ALIASES),
            ("cost (its fields times the page sizes around them)", size.cost, MAX_COST),
        ]
        if found > limit
    ]


def characters_in(answer: object) -> int:
    """Aliases and nesting repeat a stored text for nothing, until the answer is written out."""
    total, values = 0, [answer]
    # The list grows as it is walked: a call for each value would cost as much as resolving it did.
    for value in values:
        if type(value) is str:
            total += len(value)
        elif type(value) is dict:
            values += value.values()
        elif type(value) is list:
            values += value
    return total


def longest_list(value: object) -> int:
    if type(value) is dict:
        return max(map(longest_list, value.values()), default=0)
    return max([len(value), *map(longest_list, value)]) if type(value) is list else 0


class _Measure:
    def __init__(self, schema: GraphQLSchema, document: DocumentNode) -> None:
        self._schema = schema
        self._fragments = {
            d.name.value: d for d in document.definitions if isinstance(d, FragmentDefinitionNode)
        }
        self._measured: dict[str, Size] = {}

    def selections(self, selections: SelectionSetNode | None, parent: GraphQLNamedType | None) -> Size:
        size = Size()
        for node in selections.selections if selections else ():
            if isinstance(node, FieldNode):
                size = size.beside(self._field(node, getattr(parent, "fields", {}).get(node.name.value)))
            elif isinstance(node, InlineFragmentNode):
                size = size.beside(self._fragment(node, parent))
            elif isinstance(node, FragmentSpreadNode):
                name = node.name.value
                if name not in self._measured:
                    self._measured[name] = self._fragment(self._fragments[name], parent)
                size = size.beside(self._measured[name])
        return size

    def _fragment(
        self, node: InlineFragmentNode | FragmentDefinitionNode, parent: GraphQLNamedType | None
    ) -> Size:
        on = self._schema.get_type(node.type_condition.name.value) if node.type_condition else parent
        return self.selections(node.selection_set, on)

    def _field(self, node: FieldNode, field: GraphQLField | None) -> Size:
        inner = self.selections(node.selection_set, get_named_type(field.type) if field else None)
        # Introspection has no field here. The usual query for it is deep, and validation bounds its cycles.
        depth = inner.depth + 1 if field else 0
        rows = _rows(node, field) if field else 1
        whole = {(node.name.value, str(field.type))} if field and _is_whole_list(node, field) else set()
        if whole & inner.whole_lists:
            message = f"`{node.name.value}` has no pages, so it may not be asked for within itself"
            raise GraphQLError(message, extensions={"code": "LIMIT_REACHED"})
        return Size(depth, inner.aliases + bool(node.alias), 1 + rows * inner.cost, inner.whole_lists | whole)


def _rows(node: FieldNode, field: GraphQLField) -> int:
    if "first" in field.args:
        first = next(
            (argument.value for argument in node.arguments or () if argument.name.value == "first"), None
        )
        if first is None:
            return DEFAULT_PAGE_SIZE
        # A variable counts as the most that it may be, so that the verdict can be cached.
        return (
            min(max(int(first.value[:9]), 1), MAX_PAGE_SIZE)
            if isinstance(first, IntValueNode)
            else MAX_PAGE_SIZE
        )
    return _USUAL_LIST_LENGTH if _is_whole_list(node, field) else 1


def _is_whole_list(node: FieldNode, field: GraphQLField) -> bool:
    return is_list_type(get_nullable_type(field.type)) and node.name.value != "nodes"
