"""Whom a message tags: `@handle` in its prose, but not in its code, links or e-mail addresses."""

import asyncio
import re
import unicodedata
from collections.abc import Iterator
from itertools import takewhile

from sqlalchemy import or_, select

from nightdesk.domain.access.models import Operator, User
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.agents.naming import EVERY_OPERATOR
from nightdesk.domain.desk import Uow
from nightdesk.domain.slugs import slugify

_URL = re.compile(r"://|^\W*(?:www\.|mailto:)|\w\.\w\w+[/?]\S", re.IGNORECASE)
_TAG = re.compile(r"(?<![\w+%=\\@])@([^\s@]{1,120})(?=(@?))")
# As in `@example.com` and `@types/node`.
_GOES_ON = re.compile(r"[./]\w")


async def tagged_ids(uow: Uow, workspace_id: str, content: str) -> set[str]:
    """The workspace's operators and active agents, as its roster stands now."""
    # In a thread, because thousands of unclosed brackets are slow to parse.
    handles = await asyncio.to_thread(handles_in, content) if "@" in content else set()
    if not handles:
        return set()
    operators = select(User.id).join(Operator).where(Operator.workspace_id == workspace_id)
    if EVERY_OPERATOR not in handles:
        operators = operators.where(User.handle.in_(handles))
    agents = select(Agent.id).where(
        Agent.workspace_id == workspace_id,
        Agent.retired_at.is_(None),
        or_(Agent.handle.in_(handles), Agent.name_slug.in_(handles)),
    )
    return set(await uow.db.scalars(operators.union_all(agents)))


def handles_in(markdown: str) -> set[str]:
    words = (word for text in _prose(markdown) for word in text.split() if not _URL.search(word))
    return {handle for word in words for tag in _TAG.finditer(word) if (handle := _handle(*tag.groups()))}


def _handle(text: str, next_at: str) -> str | None:
    name = "".join(takewhile(lambda letter: unicodedata.category(letter)[0] in "LNM" or letter in "-_", text))
    rest = text[len(name) :]
    if _GOES_ON.match(rest) or (next_at and not rest):
        return None
    return slugify(name.partition("--")[0])


def _prose(markdown: str) -> Iterator[str]:
    from markdown_it import MarkdownIt

    # A table is read as lines: its short rows would each be filled up with as many cells as its head has.
    for block in MarkdownIt("js-default", {"maxNesting": 20}).disable("table").parse(markdown):
        in_link = False
        for token in block.children or ():
            in_link = token.type == "link_open" or (in_link and token.type != "link_close")
            if token.type == "text" and not in_link:
                yield token.content
