"""GitHub Agentic Workflows: Markdown that is compiled to a lock file beside it. The pair is one item."""

import re
from collections.abc import Iterator

from nightdesk.definitions.draft import Draft, Leniency
from nightdesk.definitions.folder import File, Folder, join
from nightdesk.definitions.model import Kind, Tool, WorkerFacts, WorkflowFacts
from nightdesk.definitions.parsing.fields import Fields
from nightdesk.definitions.parsing.frontmatter import parse_frontmatter
from nightdesk.definitions.schedules import check_cron, check_timezone
from nightdesk.definitions.secret_names import github_secrets
from nightdesk.infra.schedules import is_cron

_TRIGGER = re.compile(r"""^["']?(?:on|redirect)["']?:""", re.MULTILINE)
_IN_WORDS = re.compile(r"(?:hourly|daily|weekly|bi-weekly|tri-weekly|monthly|every)\b")
_TOO_OFTEN = re.compile(r"every [0-4] ?m(?:in(?:ute)?s?)?\b")
_COMPILED_CRON = re.compile(r"""- cron: ["']?([^"'#\n]++)""")


def read(folder: Folder) -> Iterator[Draft]:
    for file in folder.find("workflows/*.md"):
        # Without a trigger it is a page, or a fragment that workflows import.
        end = parse_frontmatter(file.text).body_start or len(file.text) * file.text.startswith("---")
        if _TRIGGER.search(file.text, 0, end) or _lock_path(file) in folder.files:
            yield _workflow(folder, file)


def _lock_path(file: File) -> str:
    return f"{file.parent}/{file.stem}.lock.yml"


def _workflow(folder: Folder, file: File) -> Draft:
    installed = file.parent.endswith("/.github/workflows")
    draft = Draft(file, Kind.WORKFLOW, Tool.GH_AW, project=file.above(".github"), installed=installed)
    fields = draft.read_frontmatter(Leniency.STRICT)
    draft.description = draft.description or fields.text("name")
    draft.secrets = github_secrets(draft.text)
    draft.facts = WorkflowFacts()
    if "redirect" in fields and "on" not in fields:
        draft.note("redirect", f"a stub that leads to {fields.text('redirect')}", "redirect")
        return draft

    compiled = not folder.lacks(_lock_path(file))
    if installed and not compiled:
        draft.problem("not-compiled", f"nothing runs without {file.stem}.lock.yml: run `gh aw compile`")
    for path in fields.texts("imports"):
        # `owner/repository/path@ref` lies elsewhere.
        if "@" not in path and (path.count("/") < 2 or path.startswith((".", "shared/"))):
            local = path.partition("#")[0]
            places = file.parent, draft.project or folder.root
            draft.refer_to_file(path, *(join(place, local) for place in places), at="imports")

    if schedules := tuple(_schedules(draft, fields)):
        # The compiler scatters schedules in words over the day, so only the lock knows the time.
        lock = folder.files.get(_lock_path(file))
        crons = tuple(cron.strip() for cron in _COMPILED_CRON.findall(lock.text)) if lock else ()
        zones = [
            zone for entry in fields.section("on").sections("schedule") for zone in entry.texts("timezone")
        ]
        draft.kind = Kind.WORKER
        draft.facts = WorkerFacts(crons or schedules, installed and compiled, zones[0] if zones else None)
    return draft


def _schedules(draft: Draft, fields: Fields) -> Iterator[str]:
    triggers = fields.section("on")
    found = [(words, fields.line("on")) for words in fields.texts("on") if _IN_WORDS.match(words)]
    found += ((words, triggers.line("schedule")) for words in triggers.texts("schedule"))
    for entry in triggers.sections("schedule"):
        check_timezone(draft, entry.text("timezone"), entry.line("timezone"))
        found += ((cron, entry.line("cron")) for cron in entry.texts("cron"))
    for schedule, line in found:
        if is_cron(schedule):
            check_cron(draft, schedule, line)
        elif _TOO_OFTEN.match(schedule):
            draft.problem("bad-schedule", "the shortest interval is 5 minutes", line)
        elif not _IN_WORDS.match(schedule.lower()):
            draft.warn("bad-schedule", f"`{schedule}` is neither cron nor words such as `daily`", line)
        yield schedule
