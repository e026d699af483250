"""A collection of Claude Code agents that lies in no tool's folder, read as if it were installed."""

import re
from collections import defaultdict
from collections.abc import Iterator

from nightdesk.definitions.draft import Draft
from nightdesk.definitions.folder import Folder
from nightdesk.definitions.formats.claude_code import agent
from nightdesk.definitions.parsing.frontmatter import parse_frontmatter

_PROJECT_DOCUMENT = re.compile(r"[A-Z_-]+\.md")


def read(folder: Folder) -> Iterator[Draft]:
    siblings = defaultdict(list)
    for file in folder.find("*.md"):
        is_hidden = "/." in f"/{folder.relative(file.path)}"
        if not (is_hidden or file.is_readme or _PROJECT_DOCUMENT.fullmatch(file.name)):
            siblings[file.parent].append(file)

    for parent, files in siblings.items():
        agents = [
            file for file in files if {"name", "description"} <= parse_frontmatter(file.text).fields.keys()
        ]
        # Beside agents in a folder of their own, a file with no frontmatter is an agent that lacks it.
        for file in files if agents and parent != folder.root else agents:
            draft = agent(file, folder.root)
            draft.installed = False
            yield draft
